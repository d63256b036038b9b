// Package outline finds the statements of the functions in Python source, many times faster than Python can.
//
// It knows only everyday syntax that every Python from 3.8 on accepts, and gives up on a file that has any other.
// So it can vouch for a file, but never says that one is wrong: that is for the interpreter.
package outline

import (
	"strings"
	"unicode/utf8"
)

// File is the outline of a file.
type File struct {
	Functions []Function
	// Words are the names and keywords outside the Body and the Name of every function.
	Words []string
}

// Function is a function or a method. One inside a function is just a statement of that.
type Function struct {
	Name     string
	IsMethod bool
	// Body is empty if it is on the line of the "def".
	Body []Statement
}

// Statement is whole lines of a function's body: one statement, with all that is inside it.
type Statement struct {
	// First and Last are its lines, from 1.
	First, Last int
	Text        string
	// Words are its names and keywords.
	Words []string
}

// Of returns the outline of source, or nil unless that is sure to parse.
func Of(source string) *File {
	source = strings.ReplaceAll(strings.TrimPrefix(source, "\ufeff"), "\r\n", "\n")
	hasControl := strings.Contains(source, "\r") || strings.Contains(source, "\x00")
	if hasControl || !utf8.ValidString(source) || namesOtherEncoding(source) {
		return nil
	}
	p := parser{scanner: scanner{source: source + "\n", line: 1, words: make([]string, 0, len(source)/10)}}
	p.startLine()
	for p.kind != end {
		p.require(p.indent == "")
		p.statement()
	}
	if p.failed {
		return nil
	}
	p.file.Words = append(p.file.Words, p.words[p.filed:]...)
	return &p.file
}

func namesOtherEncoding(source string) bool {
	for range 2 {
		var line string
		line, source, _ = strings.Cut(source, "\n")
		_, name, found := strings.Cut(line, "coding")
		if found && strings.Contains(line, "#") && strings.Trim(name, " :=*-") != "utf-8" {
			return true
		}
	}
	return false
}
