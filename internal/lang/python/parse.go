package python

import (
	"context"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/runs"
	"skill-publish-verify/internal/skill"
)

// newParser reads all the Python of the skills at once, since starting the interpreter is the slow part.
func newParser(ctx context.Context, request lang.ParseRequest) (lang.Parse, error) {
	var paths []string
	for _, s := range request.Skills {
		for _, name := range Files(s) {
			paths = append(paths, s.Path(name))
		}
	}
	readings, err := readOnce(ctx, request.Toolchain, paths)
	if err != nil {
		return nil, err
	}
	return func(s *skill.Skill, name string) *lang.Source {
		r := readLater(ctx, request.Toolchain.Interpreter, s.Path(name), readings)
		switch {
		case r == nil:
			return nil
		case r.SyntaxError != nil:
			return unparsable(r.SyntaxError, request.Toolchain.Version)
		}
		return r.source(s, name)
	}, nil
}

// Files returns a skill's published Python source.
func Files(s *skill.Skill) []string {
	return slices.DeleteFunc(slices.Clone(s.Files), func(name string) bool {
		return !hasExtension(name) && !hasPythonShebang(s, name)
	})
}

func unparsable(fault *lang.Text, version lang.Version) *lang.Source {
	return &lang.Source{
		Literals: &lang.Literals{},
		SyntaxError: &lang.SyntaxError{
			Line:    fault.Line,
			Parser:  "Python " + version.String(),
			Problem: fault.Text,
			Fix:     "Correct it; or, if it takes a newer Python, say which in SKILL.md.",
		},
	}
}

func (r *reading) source(s *skill.Skill, name string) *lang.Source {
	source := &lang.Source{
		ChangesSearchPath: r.has(changesPath),
		Variables:         r.Variables,
		Programs:          r.programs(),
		Literals:          &lang.Literals{Paths: r.Paths},
	}
	if !slices.Contains(r.Defines, "*") {
		source.Exports = append([]string{}, r.Defines...)
	}
	for _, f := range r.Features {
		source.Features = append(source.Features, feature(f.What, f.Minor, f.Line))
	}
	for _, read := range r.Imports {
		imp := lang.Import{
			Name:       read.Module,
			Members:    read.Names,
			Line:       read.Line,
			Optional:   read.Optional,
			Guarded:    read.Guarded,
			Deferred:   read.Deferred,
			Fatal:      read.Fatal,
			OnMainPath: read.OnMainPath,
			Files:      localFiles(s, name, read.Module, read.Names),
		}
		if missing := missingModule(s, name, read.Module); missing != "" {
			imp.Missing = []string{missing}
		}
		if imp.Name == "tomllib" && imp.Unconditional() {
			source.Features = append(source.Features, feature(imp.Name, 11, imp.Line))
		}
		source.Imports = append(source.Imports, imp)
	}
	source.Arguments = r.arguments(source.Imports)
	return source
}

func (r *reading) programs() runs.Programs {
	var recorder runs.Recorder
	for _, command := range r.Commands {
		if command.Shell != "" {
			recorder.Line(command.Shell, command.context())
		} else {
			recorder.Command(command.Args, command.context())
		}
	}
	for _, use := range r.Uses {
		recorder.Use(use.Name, use.Argument, use.context())
	}
	for _, name := range r.Names {
		recorder.Name(name)
	}
	if r.ChangesPath {
		recorder.ChangePath()
	}
	programs := recorder.Programs()
	programs.Tried = append(programs.Tried, r.Tried...)
	return programs
}

func feature(what string, minor, line int) lang.Feature {
	return lang.Feature{What: what, Since: lang.Version{Major: 3, Minor: minor}, Line: line}
}

// readsArguments is for the standard modules that read the command line, or that run code which may.
var readsArguments = lang.OneOf("argparse", "optparse", "getopt", "fileinput",
	"unittest", "doctest", "importlib", "runpy")

// mayReadArguments reports whether an import of code that is not the skill's may read the command line.
func mayReadArguments(imp lang.Import) bool {
	top, _, _ := strings.Cut(imp.Name, ".")
	return len(imp.Files) == 0 && (!IsStandard(top) || readsArguments(top))
}

func (r *reading) arguments(imports []lang.Import) *lang.Arguments {
	usesArgparse := slices.ContainsFunc(imports, func(imp lang.Import) bool { return imp.Name == "argparse" })
	arguments := &lang.Arguments{
		CLI:     r.CLI,
		Open:    r.has(takesAnyFlag),
		Unread:  r.NoArgv && !slices.ContainsFunc(imports, mayReadArguments),
		NoEntry: r.NoEntry,
		Flags:   slices.Clone(r.Flags),
		Strict:  r.has(parsesArgs) && usesArgparse,
		Raw:     r.has(readsArgv) && !r.has(parsesArgs),
	}
	if arguments.Strict {
		arguments.Flags = append(arguments.Flags, "--help")
	}
	if r.has(negatesFlags) {
		for _, flag := range r.Flags {
			arguments.Flags = append(arguments.Flags, "--no-"+strings.TrimPrefix(flag, "--"))
		}
	}
	return arguments
}
