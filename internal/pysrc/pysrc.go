// Package pysrc reads Python source with the interpreter's own parser. It runs none of it.
package pysrc

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"skill-publish-verify/internal/proc"
)

//go:embed read.py
var script string

// maxArgBytes keeps one call's paths well within every system's limit on a command line.
const maxArgBytes = 100 << 10

// File is what a Python file shows.
type File struct {
	Path    string   `json:"path"`
	Imports []Import `json:"imports"`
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
		argv := append([]string{python, "-I", "-S", "-c", script}, paths[:n]...)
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
			return nil, fmt.Errorf("%s cannot read Python source: %s", python, proc.LastLines(result.Stderr.String(), 1))
		}
	}
	return files, nil
}
