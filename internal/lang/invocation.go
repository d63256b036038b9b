package lang

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/shell"
)

// Launcher is a program that runs the script named after it.
type Launcher struct {
	// Program reports whether a base name is the launcher's.
	Program func(name string) bool
	// Subcommand, if set, must follow it, as "run" does uv.
	Subcommand string
	// NoScript are the options with which it runs no file. "-" and "-c" always are.
	NoScript []string
	// Module, if set, gives the paths that the name after -m stands for: a script, or else a folder's main file.
	Module func(name string) (script, main string)
}

// Invocation is the running of a script.
type Invocation struct {
	// Script is its path as written. For "python -m a.b" it is a/b.py.
	Script string
	// Launcher is the interpreter, or "" if the script is called directly.
	Launcher string
	// Lead has the words before the script: every launcher, with its options.
	Lead []string
	// Module is set if the script is named as a module. If there is a folder in its place, Main in that is run.
	Module bool
	Main   string
	// Args are the script's own arguments.
	Args []string
}

// launcherValueOptions take a value, whichever launcher they are given to.
var launcherValueOptions = []string{
	"-W", "-X", "-n", "-o", "-p", "-r", "-w", "--cache-dir", "--default-index", "--directory", "--env-file",
	"--exclude-newer", "--extra", "--extra-index-url", "--find-links", "--group", "--import", "--index", "--index-url",
	"--loader", "--name", "--package", "--project", "--python", "--require", "--with", "--with-editable",
	"--with-requirements",
}

// Invocation returns the script that a command runs, if it runs one.
// Launchers may follow one another, as in "uv run python a.py".
func (set Set) Invocation(c shell.Command) (Invocation, bool) {
	var call Invocation
	words := shell.Unwrap(c.Args)
	for args := words; len(args) > 0; {
		launcher, rest := set.launcherOf(args)
		if launcher == nil {
			call.Lead = words[:len(words)-len(args)]
			call.Script = args[0]
			call.Args = args[1:]
			return call, strings.Contains(call.Script, "/") || path.Ext(call.Script) != ""
		}
		call.Launcher = launcherName(args[0])
		for args = rest; len(args) > 0 && strings.HasPrefix(args[0], "-"); args = args[1:] {
			option := args[0]
			hasValue := len(args) > 1
			switch {
			case option == "-m" && hasValue && launcher.Module != nil:
				call.Lead = words[:len(words)-len(args)+1]
				call.Module = true
				call.Script, call.Main = launcher.Module(args[1])
				call.Args = args[2:]
				return call, true
			case option == "-", option == "-c", slices.Contains(launcher.NoScript, option):
				return Invocation{}, false
			case hasValue && slices.Contains(launcherValueOptions, option):
				args = args[1:]
			}
		}
	}
	return Invocation{}, false
}

// launcherOf returns the launcher that args start with, if any, and the words after it.
func (set Set) launcherOf(args []string) (*Launcher, []string) {
	name := launcherName(args[0])
	verb := 1 + leadingOptions(args[1:])
	for _, l := range set {
		for i := range l.Launchers {
			launcher := &l.Launchers[i]
			switch {
			case !launcher.Program(name):
			case launcher.Subcommand == "":
				return launcher, args[1:]
			case verb < len(args) && args[verb] == launcher.Subcommand:
				return launcher, args[verb+1:]
			}
		}
	}
	return nil, nil
}

// launcherName drops a launcher's folder, and the version that it has in "npx tsx@4".
func launcherName(word string) string {
	name, _, _ := strings.Cut(path.Base(word), "@")
	return name
}

// leadingOptions counts the words at the start of args that are options or their values.
func leadingOptions(args []string) int {
	n := 0
	for n < len(args) && strings.HasPrefix(args[n], "-") {
		if slices.Contains(launcherValueOptions, args[n]) {
			n++
		}
		n++
	}
	return n
}
