package proc

import (
	"errors"
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/disk"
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

	// Hidden paths cannot be read, but for the Readable paths in them: where paths nest,
	// the deeper one decides. Landlock hides only content, not names, and nothing below /tmp.
	Hidden   []string `json:"hidden,omitempty"`
	Readable []string `json:"readable,omitempty"`

	// Sealed also keeps the command from the network and from the machine's sockets and processes, as far as
	// Kind can. It is stopped if it floods the machine, and nothing that it starts outlives it.
	Sealed bool `json:"sealed,omitempty"`
	// Online leaves a sealed command the network.
	Online bool `json:"online,omitempty"`

	// Only bubblewrap uses the rest.

	// Bwrap is the path of the program.
	Bwrap string `json:"bwrap,omitempty"`
	// Tmp is the directory that the command sees as /tmp. If a link in or at it would mislead a mount,
	// the command gets an empty one.
	Tmp string `json:"tmp,omitempty"`
	// ReadOnly are folders in the writable ones that cannot be written, even by root.
	ReadOnly []string `json:"read_only,omitempty"`
}

// isDisplaced reports whether path lies in a writable directory, and a command has removed it or put a link on the
// way to it. Access to such a path would be access to wherever that command chose.
func (s Sandbox) isDisplaced(path string) bool {
	return slices.ContainsFunc(s.Writable, func(dir string) bool {
		return path != dir && disk.Within(dir, path) && !disk.Beneath(dir).Has(path)
	})
}

// inPlace returns those of some paths that are not displaced.
func (s Sandbox) inPlace(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), s.isDisplaced)
}

// filtersSockets reports whether the command runs under the seal's seccomp filter.
func (s Sandbox) filtersSockets() bool {
	return s.Sealed && (s.Kind == SandboxBwrap || s.Kind == SandboxLandlock)
}

// ownsNetwork reports whether the command has a network namespace, with a loopback and nothing else.
func (s Sandbox) ownsNetwork() bool { return s.Sealed && !s.Online && s.Kind == SandboxBwrap }

// sharesForbiddenNetwork reports whether the command is on the machine's network, and must not use it.
func (s Sandbox) sharesForbiddenNetwork() bool {
	return s.Sealed && !s.Online && s.Kind != SandboxBwrap
}

// wrapper returns what goes before Argv in order to run c, if anything.
func (c Command) wrapper() []string {
	switch {
	case c.Sandbox.Kind == SandboxBwrap: // which searches PATH itself
		return c.Sandbox.bwrapArgs(c.Dir)
	case c.Search:
		return []string{"/bin/sh", "-c", `exec "$@"`, "sh"}
	}
	return nil
}

// checkBwrap returns an error if it was bubblewrap that failed, and not the
// command: both exit with 1. A program that could not be run gets a shell's status.
func (c Command) checkBwrap(r *Result) error {
	if c.Sandbox.Kind != SandboxBwrap || r.ExitCode != 1 || r.Stdout.total > 0 {
		return nil
	}
	message := strings.TrimSpace(r.Stderr.String())
	switch {
	case !strings.HasPrefix(message, "bwrap: ") || strings.Contains(message, "\n"):
	case !c.Search || !strings.HasPrefix(message, "bwrap: execvp "):
		return errors.New(message)
	case strings.HasSuffix(message, "No such file or directory"):
		r.ExitCode = ExitNotFound
	default:
		r.ExitCode = ExitCannotRun
	}
	return nil
}
