package trace

import (
	"errors"
	"os/exec"
	"syscall"
)

// Tracer is never made on macOS.
type Tracer struct{}

// Start always refuses, and leaves the command unstarted.
func Start(*exec.Cmd, func(*exec.Cmd) error, bool) (*Tracer, error) {
	return nil, errors.New("processes can be traced only on Linux")
}

// Wait is never reached on macOS.
func (*Tracer) Wait() (syscall.WaitStatus, Tree, error) { return 0, Tree{}, errors.ErrUnsupported }
