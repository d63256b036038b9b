package lang

import (
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/shell"
)

// Running is what a command has an interpreter run, going by its words. The zero Running is nothing.
type Running struct {
	Language *Language
	// Invocation has no Script if the interpreter runs Code, or reads its code from stdin.
	Invocation
	Code  string
	Stdin bool
}

// Running returns what a command has an interpreter run, behind any wrappers and launchers.
func (set Set) Running(argv []string) Running {
	var r Running
	for args := shell.Unwrap(argv); len(args) > 0; args = args[1:] {
		launcher, rest := set.launcherOf(args)
		if launcher == nil && r.Language == nil {
			return r
		}
		if launcher == nil {
			continue // an option of the launcher before, which another may follow
		}
		r.Language = set.withLauncher(launcher)
		r.Code, r.Stdin = r.Language.inlineCode(rest)
		if r.Code != "" || r.Stdin {
			return r
		}
		if launcher.Subcommand == "" {
			break
		}
	}
	r.Invocation, _ = set.Invocation(shell.Command{Args: argv})
	return r
}

func (set Set) withLauncher(launcher *Launcher) *Language {
	return set.first(func(l *Language) bool {
		for i := range l.Launchers {
			if &l.Launchers[i] == launcher {
				return true
			}
		}
		return false
	})
}

// inlineCode returns the code among an interpreter's arguments, or else whether it reads its code from stdin.
func (l *Language) inlineCode(args []string) (code string, stdin bool) {
	for i := 0; i < len(args); i++ {
		option := args[i]
		switch {
		case option == "-":
			return "", true
		case !strings.HasPrefix(option, "-"), option == "-m":
			return "", false
		case l.takesCode(option) && i+1 < len(args):
			return args[i+1], false
		case slices.Contains(launcherValueOptions, option):
			i++
		}
	}
	return "", true
}

// takesCode allows for short options that are written together, as in "bash -ec".
func (l *Language) takesCode(option string) bool {
	isShort := !strings.HasPrefix(option, "--") && len(option) <= len("-euxc")
	return slices.ContainsFunc(l.CodeOptions, func(known string) bool {
		return option == known || isShort && len(known) == 2 && strings.Contains(option, known[1:])
	})
}
