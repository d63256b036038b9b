// Package macos knows what a Mac refuses and Linux takes: programs, their options, and the syntax of a newer bash.
//
// The options are from Apple's text_cmds-199, file_cmds-457 and shell_cmds-329, and the syntax is from bash's NEWS.
// What any supported macOS has gained, such as readlink -f or sha256sum, is no fault.
package macos

import (
	"path"
	"strings"
)

// Fault is something that a Mac refuses.
type Fault struct {
	// Name is the same wherever one fix applies, as "grep -P" is.
	Name string
	// Problem is a clause, and Fix is one or two sentences.
	Problem string
	Fix     string
	// Program is the one that is absent or different, if any.
	Program string
	// Absent is set if a Mac has no such program.
	Absent bool
	// Package is Homebrew's, with which the command works as it does on Linux.
	Package string
	// Twins are a Mac's own ways to do the same. Code that has one of them too was written for both systems.
	Twins []string
}

// Refuses returns what a Mac refuses in a command. A word with a $ or a { in it may stand for anything.
func Refuses(args []string) []Fault {
	dir, name := path.Split(args[0])
	if dir != "" && dir != "/usr/bin/" && dir != "/bin/" {
		return nil
	}
	if fault, ok := absentFault(name); ok {
		return []Fault{fault}
	}
	if t, ok := tools[name]; ok {
		return t.refuses(name, args[1:])
	}
	return nil
}

func isUnknown(word string) bool { return strings.ContainsAny(word, "${[…") }
