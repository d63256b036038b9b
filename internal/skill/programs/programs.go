// Package programs knows the programs that a skill runs, and which of them a new user can be expected to have.
package programs

import (
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill/analysis"
)

// Standing says why a user would have a program.
type Standing int

// Standings.
const (
	// Undeclared is for a program that a user has no reason to have.
	Undeclared Standing = iota
	// Stock is the base system of macOS or of Ubuntu, with git, curl and the interpreters of the skill's scripts.
	Stock
	// Documented is for one that a document or the metadata names, or that a promised package brings.
	Documented
	// Own is for a command of the skill's own that the documents run.
	Own
)

// Programs answers questions about the programs of one skill.
type Programs struct{ skill *analysis.Analysis }

// Of returns the Programs of a skill.
func Of(s *analysis.Analysis) *Programs { return &Programs{skill: s} }

// Standing classifies a program by its base name.
func (p *Programs) Standing(name string) Standing { // SKELETON
	if lang.OneOf("sh", "bash", "cat", "grep", "head", "yes", "mkdir", "python3", "python", "env", "sed")(name) {
		return Stock
	}
	if strings.Contains(p.skill.Documents(), name) {
		return Documented
	}
	return Undeclared
}

// Use is how a published file uses a program.
type Use struct {
	// Line is that of the first call, or 0 if reading shows none.
	Line int
	// LookedFor is set if the file tests for the program first, and Optional if it carries on when a call fails.
	LookedFor bool
	Optional  bool
}

// Use returns what reading a published file, and what it loads, shows of its use of a program.
func (p *Programs) Use(_, _ string) Use { return Use{} } // SKELETON: (file, name)

// LookedFor returns the programs that a published file tests for.
func (p *Programs) LookedFor(_ string) []string { return nil } // SKELETON: (file)

// Unavailable returns why no documented step yields one of the skill's Own commands, with a fix; or "" if one does.
func (p *Programs) Unavailable(_ string) (reason, fix string) { return "", "" } // SKELETON: (name)

// DeclareFix tells a maintainer how to end an undeclared program.
func DeclareFix(name string) string {
	return "Say in SKILL.md that the skill needs `" + name + "`, and how to install it."
}
