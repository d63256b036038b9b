// Package trace lists the processes that a command starts, with their exit statuses.
//
// It uses ptrace on Linux, and stops a process only when it forks, runs a program or gets a signal.
package trace

import "syscall"

// Unfinished is the ExitCode of a process that was still running when the command ended.
const Unfinished = -1

// Process is one program that ran. A process that replaces its program
// is listed again, below its former self, and both have its final status.
//
// Paths are absolute, and are those that the process saw, inside any sandbox. Links in Executable and Script
// are not resolved. Processes may share their slices, so those must not be changed.
type Process struct {
	// PID is what getpid gave the process, which in a PID namespace is not what the tracer knows it by.
	PID int
	// Parent is the index of the nearest listed process above it, or -1.
	Parent int
	// Executable is the file that was run, and Argv and Dir are as the program found them.
	Executable string
	Argv       []string
	Dir        string
	// Script is set if the kernel followed a #! line. It is the file with that line, and Executable is the
	// interpreter that the line names. Argv then has the line's words, the script, and the script's arguments.
	Script string
	// Env has the NAME=VALUE settings that differ from those that the command was given.
	// Where they are too large, Env lacks whole settings, and Argv its last arguments.
	Env []string
	// ExitCode follows the shell: 128+n for signal n.
	ExitCode int
	// Signal is the one that ended it, or 0.
	Signal int
	// Fork is set for a copy of its parent that ran no program. Those are listed only if they failed.
	Fork bool
}

// Tree is what ran below a command, parents before their children.
type Tree struct {
	Processes []Process
	// Omitted counts those that were left out to bound the list.
	Omitted int
}

// ExitCode returns a status as a shell gives it.
func ExitCode(status syscall.WaitStatus) int {
	if status.Signaled() {
		return 128 + int(status.Signal())
	}
	return status.ExitStatus()
}
