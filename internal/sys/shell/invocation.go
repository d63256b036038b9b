package shell

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/lazy"
)

var (
	assignment = lazy.Regexp(`^\w+=`)
	pythonName = lazy.Regexp(`^(?:python[\d.]*|py|\$\{?PYTHON\w*\}?)$`)
)

// Unwrap drops what only launches a command: sudo, env, time, timeout and the like.
func Unwrap(args []string) []string {
	for len(args) > 0 {
		name := path.Base(args[0])
		switch {
		case len(args) > 1 && args[0] == args[1]: // a slip of search and replace: "uv uv pip"
			args = args[1:]
		case slices.Contains([]string{"sudo", "env", "time", "nohup", "exec", "setsid", "nice", "timeout"}, name):
			for args = args[1:]; len(args) > 0 && (strings.HasPrefix(args[0], "-") || assignment().MatchString(args[0])); {
				args = args[1:]
			}
			if name == "timeout" && len(args) > 0 {
				args = args[1:]
			}
		default:
			return args
		}
	}
	return args
}

// IsPython reports whether a word names a Python interpreter.
func IsPython(word string) bool { return pythonName().MatchString(path.Base(word)) }

func isShell(word string) bool {
	return slices.Contains([]string{"sh", "bash", "zsh", "dash"}, path.Base(word))
}

// InlineScript returns the index in argv of the script that a shell is given with -c, or 0.
func InlineScript(argv []string) int {
	inner := Unwrap(argv)
	if len(inner) == 0 || !isShell(inner[0]) {
		return 0
	}
	for i := 1; i+1 < len(inner); i++ {
		if flag := inner[i]; strings.HasPrefix(flag, "-") && !strings.HasPrefix(flag, "--") && strings.Contains(flag, "c") {
			return len(argv) - len(inner) + i + 1
		}
	}
	return 0
}

// Commands returns the simple commands that argv runs: itself, or those of its inline script.
func Commands(argv []string) []Command {
	at := InlineScript(argv)
	if at == 0 {
		return []Command{{Args: argv}}
	}
	var all []Command
	commands, _ := Parse(argv[at])
	for _, c := range commands {
		if InlineScript(c.Args) > 0 {
			all = append(all, Commands(c.Args)...)
		} else {
			all = append(all, c)
		}
	}
	return all
}

// Invocation is the running of a script.
type Invocation struct {
	// Script is its path as written. For "python -m a.b" it is a/b.py.
	Script string
	// Launcher is the interpreter, or "" if the script is called directly.
	Launcher string
	Module   bool
	// Args are the script's own arguments.
	Args []string
}

// launcherValues are the options of launchers that take a value.
var launcherValues = strings.Fields("-W -X -o -r --require --import --loader --with --with-requirements --python -p --project --directory --extra --group --index --env-file -n --name")

// Invocation returns the script that c runs, if it runs one.
func (c Command) Invocation() (Invocation, bool) {
	args, launcher := Unwrap(c.Args), ""
	for len(args) > 0 {
		name := path.Base(args[0])
		switch {
		case len(args) > 1 && args[1] == "run" && slices.Contains([]string{"uv", "poetry", "pdm", "pixi", "pipenv", "conda", "bun", "deno"}, name):
			args = args[2:]
		case IsPython(name), isShell(name), slices.Contains([]string{"node", "bun", "tsx", "ts-node", "npx", "ruby", "perl", "Rscript", "pwsh", "source", "."}, name):
			args = args[1:]
		default:
			return Invocation{Script: args[0], Launcher: launcher, Args: args[1:]}, strings.Contains(args[0], "/") || path.Ext(args[0]) != ""
		}
		for launcher = name; len(args) > 0 && strings.HasPrefix(args[0], "-"); args = args[1:] {
			switch flag := args[0]; {
			case flag == "-m" && len(args) > 1:
				return Invocation{Script: strings.ReplaceAll(args[1], ".", "/") + ".py", Launcher: name, Module: true, Args: args[2:]}, true
			case flag == "-", flag == "-c", flag == "-n" && isShell(name), name == "node" && (flag == "-e" || flag == "-p"):
				return Invocation{}, false
			case len(args) > 1 && slices.Contains(launcherValues, flag):
				args = args[1:]
			}
		}
	}
	return Invocation{}, false
}
