package proc

import "errors"

func landlockThread(Sandbox) error { return errors.New("only Linux has Landlock") }
