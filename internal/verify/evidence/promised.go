package evidence

import (
	"slices"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/node"
	"skill-publish-verify/internal/lang/python"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/needs"
)

// Promised is what the skill told its users to install, as a baseline stores it.
type Promised struct {
	Python []lang.Requirement `json:"python,omitempty"`
	Node   []string           `json:"node,omitempty"`
	Listed []string           `json:"listed,omitempty"`
}

func promisedBy(s *skill.Skill) Promised {
	all := needs.Read(s)
	forPython := all.For(python.Language)
	p := Promised{Python: forPython.Packages, Listed: forPython.Listed}
	for _, r := range all.For(node.Language).Packages {
		p.Node = append(p.Node, r.Name)
	}
	return p
}

func (p Promised) python() lang.Promised { return lang.Promised{Packages: p.Python, Listed: p.Listed} }

// HasPython reports whether a distribution is promised, by its normalised name.
func (p Promised) HasPython(name string) bool { return p.python().Has(name) }

// HasSource reports whether the skill in dir promises a distribution by where it comes from.
func (p Promised) HasSource(source, dir string) bool {
	return python.PromisesSource(p.python(), source, dir)
}

// HasNode reports whether an npm package is promised.
func (p Promised) HasNode(name string) bool {
	return slices.Contains(p.Node, name) || p.python().Lists(name)
}
