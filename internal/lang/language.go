// Package lang is the seam between the tool and the languages that skills are written in. Each language is a
// package below this one, with one Language value, and package languages lists them.
package lang

import (
	"context"
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/skill"
)

// Language is all that the tool knows of one language. Only Name and Extensions are required.
type Language struct {
	// Name is as messages spell it. It is stored with jobs.
	Name string

	// Extensions are in lower case, the usual one first.
	Extensions []string
	// Fences are the marks of its blocks in Markdown, other than its name and its extensions.
	Fences []string
	// Owns reports whether a published file that has no language's extension is in this one, as a #! line may show.
	Owns func(s *skill.Skill, name string) bool
	// Launchers are the programs that run its scripts.
	Launchers []Launcher
	// CodeOptions are the launchers' options whose value is code to run.
	CodeOptions []string
	// Shebang is the program that a #! line should name.
	Shebang string
	// Shell is set if a shell reads its files: they hold commands, need no #! line, and break on Windows line ends.
	Shell bool
	// NeedsExtension is set if its launchers do not find a script whose extension is left out.
	NeedsExtension bool
	// IsBuilt reports whether a path that is not published is one that building the skill makes.
	IsBuilt func(s *skill.Skill, name string) bool

	// Locate finds the interpreter that Parser needs: the one that the user named, or else the usual one.
	// It is nil if Parser needs none.
	Locate func(ctx context.Context, named string) (Toolchain, error)
	// Parser gets ready to parse the files of some skills. It runs none of their code.
	Parser func(ctx context.Context, request ParseRequest) (Parse, error)
	// ExampleImports returns the published files that a block of code in SKILL.md imports.
	ExampleImports func(s *skill.Skill, block *skill.Block) []string
	// CheckExample returns the imports in such a block that cannot work.
	CheckExample func(survey *Survey, block *skill.Block) []BrokenImport
	// Versions is set if a skill can ask for a version of the language.
	Versions *Versions

	// IsManifest reports whether a path names one of its lists of dependencies.
	IsManifest func(name string) bool
	// Commands returns the commands that the skill's manifests declare.
	Commands func(s *skill.Skill) []Command
	// CalledTask returns the entry of a manifest that a command is sure to ask for, as "npm run build" does.
	CalledTask func(args []string) (TaskCall, bool)
	// Tasks returns the entries of the manifest in one of the skill's folders, if it has one that can be read.
	Tasks func(s *skill.Skill, dir string) (TaskList, bool)
	// Installers are the commands that install its packages. They need InstallLines and Ecosystem.
	Installers []InstallSyntax
	// InstallLines finds those commands in text that is not all shell.
	InstallLines *InstallLines
	// Ecosystem is nil if it has no package manager that the tool can use.
	Ecosystem Ecosystem

	// Loader says how smoke starts its code.
	Loader Loader
	// Hook is nil if its interpreters cannot report from the inside.
	Hook *Hook
	// Explain returns the crashes that a failed process printed, the earliest first.
	Explain func(Failed) []Crash
}

// Toolchain says where a language's programs and packages are.
type Toolchain struct {
	// Interpreter is outside any job, so no skill can have changed it.
	Interpreter string
	Version     Version

	// The rest is set only in a job.

	// Prefix is the directory that the job installs into, and PackageDir the one below it that holds packages.
	Prefix     string
	PackageDir string
	// Installer is the path of a program to try before the usual installer.
	Installer string
	// MemoDir is where a parser may keep what it has read, for a later step of the job.
	MemoDir string
}

// Toolchains has a Toolchain for each language that needs one and has one.
type Toolchains map[*Language]Toolchain

// HasExtension reports whether a path has one of the language's extensions.
func (l *Language) HasExtension(name string) bool {
	return slices.Contains(l.Extensions, strings.ToLower(path.Ext(name)))
}

// ShippedIn reports whether a skill has code in the language, other than tests and examples.
func (l *Language) ShippedIn(tree *skill.Tree) bool {
	return slices.ContainsFunc(tree.Files, func(name string) bool {
		return l.HasExtension(name) && !skill.IsSample(name)
	})
}
