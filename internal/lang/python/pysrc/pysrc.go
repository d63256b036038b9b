// Package pysrc reads Python source with the interpreter's own parser. It runs none of it.
package pysrc

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/proc"
)

//go:embed read.py
var script string

// maxArgBytes keeps one call's paths well within every system's limit on a command line.
const maxArgBytes = 100 << 10

// File is what a Python file shows.
type File struct {
	Path    string   `json:"path"`
	Imports []Import `json:"imports"`
	// SyntaxError, if set, is all that is known.
	SyntaxError *Text `json:"syntax_error"`
	// Flags are the string literals that are a long option and nothing more.
	Flags []string `json:"flags"`
	Marks []Mark   `json:"marks"`
	// Paths are the string literals, docstrings aside, that may hold someone's home directory.
	Paths     []Text     `json:"paths"`
	Variables []Variable `json:"variables"`
	Features  []Feature  `json:"features"`
}

// Mark is something that a file uses.
type Mark string

// Marks.
const (
	ParsesArgs Mark = "parse_args"
	// TakesAnyFlag is for parse_known_args, REMAINDER, and options whose names are computed.
	TakesAnyFlag Mark = "any_flag"
	NegatesFlags Mark = "BooleanOptionalAction"
	ReadsArgv    Mark = "sys.argv"
	ChangesPath  Mark = "sys.path"
)

// Has reports whether the file has a mark.
func (f *File) Has(mark Mark) bool { return slices.Contains(f.Marks, mark) }

// Text is text on a line of a file.
type Text struct {
	Text string `json:"text"`
	Line int    `json:"line"`
}

// Variable is a use of an environment variable.
type Variable struct {
	Name string `json:"name"`
	Line int    `json:"line"`
	// Required is set if its absence raises an error, and Set if the file assigns it.
	Required bool `json:"required"`
	Set      bool `json:"set"`
}

// Feature is syntax that needs Python 3.Minor.
type Feature struct {
	What  string `json:"what"`
	Minor int    `json:"minor"`
	Line  int    `json:"line"`
}

// Import is one module in an import statement.
type Import struct {
	// Module is dotted, and starts with a dot for each level of a relative import.
	Module string `json:"module"`
	// Names are what "from" takes out of it.
	Names []string `json:"names"`
	Line  int      `json:"line"`
	// Optional is set if the file carries on without it.
	Optional bool `json:"optional"`
	// Guarded is set if a failure is caught, whatever is done about it.
	Guarded bool `json:"guarded"`
	// Deferred is set inside a function or under a condition.
	Deferred bool `json:"deferred"`
}

// Top returns the top-level name of the module; "" for a relative import.
func (i Import) Top() string {
	top, _, _ := strings.Cut(i.Module, ".")
	return top
}

// Read parses the files at paths with an interpreter. The result is by path; a
// file that cannot be read is not in it.
func Read(ctx context.Context, python string, paths []string) (map[string]*File, error) {
	files := map[string]*File{}
	for len(paths) > 0 {
		n := 0
		for size := 0; n < len(paths) && size < maxArgBytes; n++ {
			size += len(paths[n]) + 1
		}
		var out bytes.Buffer
		argv := append([]string{python, "-I", "-S", "-X", "utf8", "-c", script}, paths[:n]...)
		result, err := proc.Run(ctx, proc.Command{Argv: argv, Dir: "/", Stdout: &out, Timeout: 5 * time.Minute})
		if err != nil {
			return nil, err
		}
		done := 0
		for line := range bytes.Lines(out.Bytes()) {
			var file File
			if json.Unmarshal(line, &file) == nil && file.Path != "" {
				files[file.Path] = &file
			}
			done++
		}
		switch {
		case result.ExitCode == 0:
			paths = paths[n:]
		case result.ExitCode > 128: // a file that crashes the parser must not hide the others
			paths = paths[min(done+1, n):]
		default:
			return nil, fmt.Errorf("%s cannot read Python source: %s", python, excerpt.LastLines(result.Stderr.String(), 1))
		}
	}
	return files, nil
}
