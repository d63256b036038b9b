package proc

import "errors"

func landlockThread([]string) error { return errors.New("only Linux has Landlock") }
