// Package stated reads what a skill says it needs of a machine: a system, programs, variables and versions of
// languages. A need that a machine lacks excuses the skill's failures there, so what is in doubt is no need.
package stated

import (
	"slices"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
)

// Needs are those of one skill.
type Needs struct {
	// Systems are those that it works on, as GOOS names them. Without any, it works on all.
	Systems   Choice
	Programs  []Choice
	Variables []Choice
	// Versions has an entry for each language of which it rules some out.
	Versions map[*lang.Language]Versions
	// Installers are the ways to get its programs that its metadata gives.
	Installers []Installer
}

// Choice is a need that any one of several things meets.
type Choice struct {
	AnyOf []string
	skill.Place
}

// Versions are the versions of a language that a skill allows.
type Versions struct {
	lang.Range
	// Files are those that say so.
	Files []string
}

// Read returns all that a skill states.
func Read(s *skill.Skill) *Needs {
	n := &Needs{Versions: map[*lang.Language]Versions{}}
	n.addMetadata(s)
	all := statements(s)
	if n.Systems.AnyOf == nil {
		n.Systems = systemsIn(all)
	}
	for _, st := range all {
		n.Programs = addChoices(n.Programs, st.Place, programsIn(st))
		n.Variables = addChoices(n.Variables, st.Place, variablesIn(st))
	}
	for _, l := range languages.All {
		if v := versionsOf(s, l, all); v.Range != nil {
			n.Versions[l] = v
		}
	}
	return n
}

// addChoices adds the needs of which nothing has been said yet.
func addChoices(known []Choice, at skill.Place, needs [][]string) []Choice {
	for _, names := range needs {
		isKnown := slices.ContainsFunc(known, func(c Choice) bool { return overlap(c.AnyOf, names) })
		if len(names) > 0 && !isKnown && len(known) < maxChoices {
			known = append(known, Choice{AnyOf: names, Place: at})
		}
	}
	return known
}

// maxChoices bounds the programs of a skill, and its variables.
const maxChoices = 100

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(name string) bool { return slices.Contains(b, name) })
}
