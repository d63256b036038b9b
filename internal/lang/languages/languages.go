// Package languages lists the languages that the tool knows.
package languages

import (
	"path"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/node"
	"skill-publish-verify/internal/lang/python"
	"skill-publish-verify/internal/lang/sh"
)

// All has every language, in the order that their packages are installed. To add one, add a line before other.
var All = lang.Set{
	python.Language,
	node.Language,
	sh.Language,
	other,
}

// other stands for the languages whose files are known to be code, and are not read.
var other = &lang.Language{
	Name:       "other",
	Extensions: strings.Fields(".rb .pl .php .go .rs .java .c .cpp .h .r .lua .ps1 .swift"),
	Launchers:  []lang.Launcher{{Program: lang.OneOf("ruby", "perl", "Rscript", "pwsh")}},
	IsManifest: func(name string) bool {
		return lang.OneOf("go.mod", "cargo.toml", "gemfile", "makefile")(strings.ToLower(path.Base(name)))
	},
}
