package proc

import "errors"

func sealThread(Sandbox) (release func(), err error) {
	return nil, errors.New("only Linux has seccomp")
}

// watch sees no flood on macOS, which has no /proc.
func (c Command) watch(int, <-chan struct{}) <-chan string { return nil }
