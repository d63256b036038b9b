package trace

import (
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// Neither set has PTRACE_O_EXITKILL, so that a server outlives its tracer.
const (
	followThreads  = unix.PTRACE_O_TRACEEXEC | unix.PTRACE_O_TRACECLONE
	followChildren = followThreads | unix.PTRACE_O_TRACEFORK | unix.PTRACE_O_TRACEVFORK
)

// debuggers trace what they start, and a process can have only one tracer.
var debuggers = []string{"dlv", "gdb", "gdbserver", "lldb", "ltrace", "proot", "py-spy", "rr", "strace"}

// optionsFor returns the ptrace options for a process that runs the given program.
func optionsFor(program Process) int {
	name := filepath.Base(program.Executable)
	isDebugger := slices.ContainsFunc(debuggers, func(debugger string) bool {
		return name == debugger || strings.HasPrefix(name, debugger+"-") // as lldb-19
	})
	if isDebugger {
		return followThreads
	}
	return followChildren
}
