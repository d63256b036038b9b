// Package sh is the language of shell scripts.
package sh

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/shell"
)

// Language is sh, with bash and zsh.
var Language = &lang.Language{
	Name:       "shell",
	Extensions: []string{".sh", ".bash", ".zsh"},
	Owns:       hasShellShebang,
	Launchers: []lang.Launcher{
		{Program: shell.IsShell, NoScript: []string{"-n"}},
		{Program: lang.OneOf("source", ".")},
	},
	CodeOptions:    []string{"-c"},
	Shebang:        "bash",
	Shell:          true,
	NeedsExtension: true,
	Loader:         lang.Loader{Script: loadScript},
	Hook:           hook,
	Explain:        explain,
	Parser:         newParser,
}

// isShell leaves out the shells with a syntax of their own, such as pwsh, fish and tcsh.
var isShell = lang.OneOf("sh", "bash", "zsh", "dash", "ash", "ksh", "mksh")

func hasShellShebang(s *skill.Skill, name string) bool {
	words := strings.Fields(s.Shebang(name))
	return slices.ContainsFunc(words, func(word string) bool { return isShell(path.Base(word)) })
}
