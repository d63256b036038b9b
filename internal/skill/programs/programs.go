// Package programs knows the programs that a skill runs, and which of them a new user can be expected to have.
package programs

import (
	"slices"
	"sync"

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

// Programs answers questions about the programs of one skill. It is not safe for concurrent use.
type Programs struct {
	skill *analysis.Analysis

	// Most skills run only stock programs, so nothing is worked out until it is asked for.
	interpreters func() map[string]bool
	ownCommands  func() []OwnCommand
	// statements returns all that the skill says of itself, in lower case.
	statements    func() string
	promisesTools func() bool
	files         func() *fileGraph
	standings     map[string]Standing
}

// Of returns the Programs of a skill.
func Of(s *analysis.Analysis) *Programs {
	p := &Programs{skill: s, standings: map[string]Standing{}}
	p.interpreters = sync.OnceValue(p.findInterpreters)
	p.ownCommands = sync.OnceValue(p.findOwnCommands)
	p.statements = sync.OnceValue(p.readStatements)
	p.promisesTools = sync.OnceValue(p.findTools)
	p.files = sync.OnceValue(func() *fileGraph { return newFileGraph(s) })
	return p
}

// Standing classifies a program by its base name.
func (p *Programs) Standing(name string) Standing {
	standing, known := p.standings[name]
	if !known {
		standing = p.classify(name)
		p.standings[name] = standing
	}
	return standing
}

func (p *Programs) classify(name string) Standing {
	switch {
	case p.isStock(name):
		return Stock
	case slices.ContainsFunc(p.ownCommands(), func(c OwnCommand) bool { return c.Name == name }):
		return Own
	case p.isDocumented(name):
		return Documented
	}
	return Undeclared
}

// DeclareFix tells a maintainer how to end an undeclared program.
func DeclareFix(name string) string {
	return "Say in SKILL.md that the skill needs `" + name + "`, and how to install it."
}
