// Package trace lists the processes that a command starts, with their exit statuses.
package trace

// Unfinished is the ExitCode of a process that was still running when the command ended.
const Unfinished = -1

// Process is one program that ran. A process that replaces its program
// is listed again, below its former self, and both have its final status.
type Process struct {
	PID int
	// Parent is the index of the process that started it, or -1.
	Parent int
	// Executable is the file that was run, and Argv and Dir are as the program found them.
	Executable string
	Argv       []string
	Dir        string
	// Env has the NAME=VALUE settings that differ from those that the command was given.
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
