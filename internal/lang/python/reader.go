package python

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/runs"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/proc"
)

// maxArgBytes keeps one call's paths well within every system's limit on a command line.
const maxArgBytes = 100 << 10

// reading is what read.py prints of one file.
type reading struct {
	Path string `json:"path"`
	// SyntaxError, if set, is all that is known.
	SyntaxError *lang.Text `json:"syntax_error"`
	Imports     []struct {
		// Module is dotted, and starts with a dot for each level of a relative import.
		Module     string   `json:"module"`
		Names      []string `json:"names"`
		Line       int      `json:"line"`
		Optional   bool     `json:"optional"`
		Guarded    bool     `json:"guarded"`
		Deferred   bool     `json:"deferred"`
		Fatal      bool     `json:"fatal"`
		OnMainPath bool     `json:"on_main_path"`
	} `json:"imports"`
	// Defines are the names that it binds as a module, with "*" if there may be others.
	Defines []string `json:"defines"`
	// Flags are the string literals that are a long option and nothing more.
	Flags     []string        `json:"flags"`
	Marks     []mark          `json:"marks"`
	Paths     []lang.Text     `json:"paths"`
	Variables []lang.Variable `json:"variables"`
	// CLI is what the file takes when it is run. NoArgv is set if it has code that never mentions sys.argv.
	CLI    *lang.CLI `json:"cli"`
	NoArgv bool      `json:"no_argv"`
	// NoEntry is set if running it only defines things.
	NoEntry bool `json:"no_entry"`
	// Features are syntax that needs Python 3.Minor.
	Features []struct {
		What  string `json:"what"`
		Minor int    `json:"minor"`
		Line  int    `json:"line"`
	} `json:"features"`

	// Commands have either Args or a line of Shell. Uses are the calls of the file's own functions.
	Commands []struct {
		Args  []string `json:"args"`
		Shell string   `json:"shell"`
		callPlace
	} `json:"commands"`
	Uses []struct {
		Name     string   `json:"name"`
		Argument []string `json:"argument"`
		callPlace
	} `json:"uses"`
	// Tried are the functions, of any file, that it calls and can do without.
	Tried []string `json:"tried"`
	// Names and ChangesPath are as in runs.Programs.
	Names       []string `json:"names"`
	ChangesPath bool     `json:"changes_path"`
}

// callPlace is where a call stands. Conditions has the text of those that it is under.
type callPlace struct {
	runs.Context
	Conditions string `json:"conditions"`
}

func (p callPlace) context() runs.Context {
	p.Alternative = p.Alternative || runs.ChoosesBySystem(p.Conditions)
	return p.Context
}

// mark is something that a file uses.
type mark string

const (
	parsesArgs mark = "parse_args"
	// takesAnyFlag is for parse_known_args, REMAINDER, and options whose names are computed.
	takesAnyFlag mark = "any_flag"
	negatesFlags mark = "BooleanOptionalAction"
	readsArgv    mark = "sys.argv"
	changesPath  mark = "sys.path"
)

func (r *reading) has(m mark) bool { return slices.Contains(r.Marks, m) }

// readFiles parses files with the interpreter's own parser. The result is by
// path; a file that cannot be read is not in it.
func readFiles(ctx context.Context, interpreter string, paths []string) (map[string]*reading, error) {
	if len(paths) == 0 {
		return map[string]*reading{}, nil
	}
	if code, ok := importReadScript(); ok {
		readings, err := readWith(ctx, interpreter, code, paths)
		if err == nil || ctx.Err() != nil {
			return readings, err
		}
	}
	return readWith(ctx, interpreter, inlineReadScript(), paths) // there is no cache, or it may be damaged
}

// readWith is readFiles with the code that runs read.py.
func readWith(ctx context.Context, interpreter, code string, paths []string) (map[string]*reading, error) {
	readings := map[string]*reading{}
	for len(paths) > 0 {
		done, err := readSome(ctx, interpreter, code, fitting(paths), readings)
		if err != nil {
			return nil, err
		}
		paths = paths[done:]
	}
	return readings, nil
}

// fitting returns as many of the paths as one command line holds.
func fitting(paths []string) []string {
	size := 0
	for i, path := range paths {
		if size >= maxArgBytes {
			return paths[:i]
		}
		size += len(path) + 1
	}
	return paths
}

// readSome starts the interpreter once, and returns how many of the paths it has dealt with.
func readSome(
	ctx context.Context, interpreter, code string, paths []string, readings map[string]*reading,
) (int, error) {
	var out bytes.Buffer
	argv := append([]string{interpreter, "-I", "-S", "-X", "utf8", "-c", code}, paths...)
	result, err := proc.Run(ctx, proc.Command{
		Argv:       argv,
		Dir:        "/",
		Stdin:      idleLinesOfEach(paths),
		Stdout:     &out,
		Timeout:    5 * time.Minute,
		SelfEnding: true,
	})
	if err != nil {
		return 0, err
	}
	answered := 0
	for line := range bytes.Lines(out.Bytes()) {
		var file reading
		if json.Unmarshal(line, &file) == nil && file.Path != "" {
			readings[file.Path] = &file
		}
		answered++
	}
	switch {
	case result.ExitCode == 0:
		return len(paths), nil
	case result.ExitCode > 128: // a file that crashes the parser must not hide the others
		return min(answered+1, len(paths)), nil
	}
	return 0, fmt.Errorf("%s cannot read Python source: %s", interpreter, excerpt.LastLines(result.Stderr.String(), 1))
}
