// Package python is the language Python, with the packages of pip and uv.
package python

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/python/venv"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
)

// Language is Python 3.
var Language = &lang.Language{
	Name:       "Python",
	Extensions: []string{".py"},
	Fences:     []string{"python3"},
	Owns:       hasPythonShebang,
	Launchers: []lang.Launcher{
		{Program: lang.OneOf("uv", "poetry", "pdm", "pixi", "pipenv", "conda"), Subcommand: "run", Module: modulePaths},
		{Program: IsInterpreter, Module: modulePaths},
	},
	CodeOptions:    []string{"-c"},
	Shebang:        "python3",
	NeedsExtension: true,
	Locate:         locate,
	Parser:         newParser,
	ExampleImports: exampleImports,
	CheckExample:   checkExample,
	Versions:       versions,
	IsManifest:     isManifest,
	Commands:       commands,
	Installers:     installers(),
	InstallLines: &lang.InstallLines{
		Start: `(?:pip[\d.]*|pipx|conda|mamba|micromamba|pixi|uv|poetry|pdm|pipenv) +(?:-\S+ +)*` +
			`(?:(?:pip|tool) +)?(?:install|add|i|run)`,
		Hints: []string{" install", "uv add", "poetry add", "pdm add", "pixi add", "--with"},
	},
	Ecosystem: pip{},
	Loader:    loader,
	Hook:      hook,
	Explain:   explain,
}

// pip is Python's lang.Ecosystem.
type pip struct{}

var (
	interpreterName = lazy.Regexp(`^(?:python[\d.]*|py|\$\{?PYTHON\w*\}?)$`)
	pipName         = lazy.Regexp(`^pip[\d.]*$`)
)

// IsInterpreter reports whether a word of a command names a Python interpreter.
func IsInterpreter(word string) bool { return interpreterName().MatchString(path.Base(word)) }

func hasExtension(name string) bool { return strings.EqualFold(path.Ext(name), ".py") }

func hasPythonShebang(s *skill.Skill, name string) bool {
	if path.Ext(name) != "" || s.Entries[name]&fs.ModeType != 0 {
		return false
	}
	line := s.Shebang(name)
	return strings.Contains(line, "python") || strings.Contains(line, "uv run")
}

func modulePaths(module string) (script, main string) {
	return strings.ReplaceAll(module, ".", "/") + ".py", "__main__.py"
}

func locate(ctx context.Context, named string) (lang.Toolchain, error) {
	interpreter, err := venv.Find(ctx, named)
	return Toolchain(interpreter), err
}

// Toolchain describes an interpreter outside any job.
func Toolchain(interpreter venv.Interpreter) lang.Toolchain {
	version := lang.Version{Major: 3, Minor: interpreter.Minor()}
	return lang.Toolchain{Interpreter: interpreter.Executable, Version: version}
}

func installers() []lang.InstallSyntax {
	common := lang.InstallSyntax{
		Unwrap:         unwrapInstaller,
		PackageOptions: []string{"--with", "-e", "--editable"},
		FileOptions:    []string{"-r", "--requirement", "--with-requirements"},
		ValueOptions:   []string{"-c", "-f", "-i", "-n", "-p", "-t"},
	}

	pips := common
	pips.Program = func(name string) bool { return pipName().MatchString(name) }
	pips.Verbs = []string{"install"}

	condas := common
	condas.Program = lang.OneOf("conda", "mamba", "micromamba")
	condas.Verbs = []string{"install", "add"}

	isolating := condas
	isolating.Program = lang.OneOf("pipx", "tool", "pipenv", "uv", "poetry", "pdm", "pixi")
	isolating.Scope = func([]string) lang.InstallScope { return lang.Isolated }

	uvRun := common
	uvRun.Program = lang.OneOf("uv")
	uvRun.Verbs = []string{"run"}
	uvRun.Runs = true

	return []lang.InstallSyntax{pips, condas, isolating, uvRun}
}

// unwrapInstaller drops "python -m" before an installer, and "uv" before "pip" or "tool".
func unwrapInstaller(args []string) []string {
	if len(args) > 2 && IsInterpreter(args[0]) {
		if at := slices.Index(args[:min(len(args), 4)], "-m"); at > 0 {
			args = args[at+1:]
		}
	}
	if len(args) > 1 && path.Base(args[0]) == "uv" && (args[1] == "pip" || args[1] == "tool") {
		return args[1:]
	}
	return args
}
