package shell

import (
	"path"
	"slices"
	"strings"
)

// Shebang returns the words of the #! line that text starts with, or nil.
func Shebang(text string) []string {
	line, _, _ := strings.Cut(text, "\n")
	if rest, ok := strings.CutPrefix(line, "#!"); ok {
		return strings.Fields(rest)
	}
	return nil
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
