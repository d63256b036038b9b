package proc

import (
	"errors"
	"strings"
)

// Kinds of sandbox.
const (
	SandboxBwrap    = "bwrap"
	SandboxLandlock = "landlock"
	SandboxOff      = "off"
)

// Sandbox confines a command. Outside Writable, /tmp and the usual devices, it
// cannot write. The zero Sandbox confines nothing.
type Sandbox struct {
	Kind     string   `json:"kind"`
	Writable []string `json:"writable,omitempty"`

	// The rest takes bubblewrap. Where paths nest, the deeper one decides.

	// Bwrap is the path of the program.
	Bwrap string `json:"bwrap,omitempty"`
	// Tmp is the directory that the command sees as /tmp.
	Tmp string `json:"tmp,omitempty"`
	// Hidden directories look empty, but for the Readable paths in them.
	Hidden   []string `json:"hidden,omitempty"`
	Readable []string `json:"readable,omitempty"`
}

// wrap returns the command line that runs argv in the sandbox.
func (s Sandbox) wrap(argv []string, dir string) []string {
	if s.Kind != SandboxBwrap {
		return argv
	}
	return append(s.bwrapArgs(dir), argv...)
}

// failure tells bubblewrap's own failure from the command's: both exit with 1,
// and the one must never be taken for the other.
func (s Sandbox) failure(r Result) error {
	if s.Kind != SandboxBwrap || r.ExitCode != 1 || r.Stdout.total > 0 {
		return nil
	}
	if message := strings.TrimSpace(r.Stderr.String()); strings.HasPrefix(message, "bwrap: ") && !strings.Contains(message, "\n") {
		return errors.New(message)
	}
	return nil
}
