package shell

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/lazy"
)

var (
	assignment = lazy.Regexp(`^\w+=`)
	wrappers   = []string{"sudo", "env", "time", "nohup", "exec", "setsid", "nice", "timeout"}
)

// Unwrap drops what only launches a command: sudo, env, time, timeout and the like.
func Unwrap(args []string) []string {
	for len(args) > 0 {
		name := path.Base(args[0])
		if len(args) > 1 && args[0] == args[1] { // a slip of search and replace: "uv uv pip"
			args = args[1:]
			continue
		}
		if !slices.Contains(wrappers, name) {
			break
		}
		args = args[1:]
		for len(args) > 0 && (strings.HasPrefix(args[0], "-") || assignment().MatchString(args[0])) {
			args = args[1:]
		}
		if name == "timeout" && len(args) > 0 {
			args = args[1:] // the duration
		}
	}
	return args
}

// IsShell reports whether a word of a command names a shell.
func IsShell(word string) bool {
	return slices.Contains([]string{"sh", "bash", "zsh", "dash"}, path.Base(word))
}

// InlineScript returns the index in argv of the script that a shell is given with -c, or 0.
func InlineScript(argv []string) int {
	inner := Unwrap(argv)
	if len(inner) == 0 || !IsShell(inner[0]) {
		return 0
	}
	for i := 1; i+1 < len(inner); i++ {
		isShortOptions := strings.HasPrefix(inner[i], "-") && !strings.HasPrefix(inner[i], "--")
		if isShortOptions && strings.Contains(inner[i], "c") {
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
