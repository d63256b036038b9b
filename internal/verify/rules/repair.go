package rules

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
)

// repair is what the agent did, unasked, to make a call work. It is zero if the agent did nothing of the kind.
type repair struct {
	// what completes "the agent ...".
	what string
	// file is the skill's file that it changed, and variable the one that it set, if any.
	file     string
	variable string
}

// repairBetween returns the repair between a failing call and the one that then worked.
func (in *inquiry) repairBetween(failed, worked *call) repair {
	repairs := in.repairs()
	first, _ := slices.BinarySearchFunc(repairs, failed.step.Started.Add(-clockSlack), func(c Change, t time.Time) int {
		return c.Time.Compare(t)
	})
	for _, change := range repairs[first:] {
		if change.Time.After(worked.step.End()) {
			break
		}
		if in.bearsOn(change, failed) {
			return repair{what: change.verb() + " " + change.Name, file: change.Name}
		}
	}
	// With other arguments, those are the likelier cure.
	if !slices.Equal(failed.top.ScriptArgs, worked.top.ScriptArgs) {
		return repair{}
	}
	for _, setting := range worked.top.Vars {
		name, _, _ := strings.Cut(setting, "=")
		if !slices.Contains(failed.top.Vars, setting) && !in.Skill.asksForVariable(name) {
			return repair{what: "set " + name, variable: name}
		}
	}
	for _, i := range in.installsBetween(failed, worked) {
		for _, word := range i.packages() {
			if !in.Skill.Promises(i.Language, word) {
				return repair{what: "installed " + word}
			}
		}
	}
	if crash := failed.Crash; crash != nil && crash.Reason == lang.NoFile && in.onlyAgentActedBetween(failed, worked) {
		return repair{what: "provided for " + in.Skill.short(crash.Subject, maxSubject)}
	}
	return repair{}
}

// onlyAgentActedBetween reports whether two calls ran in one directory, with no set-up step of the skill between them.
func (in *inquiry) onlyAgentActedBetween(first, last *call) bool {
	next, _ := slices.BinarySearchFunc(in.allSuccesses, first, order)
	return first.Dir == last.Dir && in.allSuccesses[next].top == last.top
}

// clockSlack allows for file times, which come from a coarser clock.
const clockSlack = 20 * time.Millisecond

// bearsOn reports whether a change can have mended a call.
func (in *inquiry) bearsOn(change Change, c *call) bool {
	isInert := skill.IsDocument(change.Name) || skill.IsSample(change.Name)
	return change.Kind == Added || !isInert || change.Name == c.script
}

func (in *inquiry) installsBetween(first, last *call) []install {
	position := func(c *call) int {
		at, _ := slices.BinarySearchFunc(in.agentInstalls, c, func(i install, c *call) int {
			return cmp.Or(cmp.Compare(i.step.index, c.step.index), cmp.Compare(i.index, c.index))
		})
		return at
	}
	return in.agentInstalls[position(first):position(last)]
}

// Promises reports whether the skill tells its users to install what an argument of an install command names.
// The language is nil for a package of the system.
func (s *Skill) Promises(l *lang.Language, arg string) bool {
	if l == nil {
		return s.Mentions(arg)
	}
	promised := s.Needs().For(l)
	wanted := requirementsIn(l, arg)
	if s.Repins(l, arg) != "" {
		return false
	}
	if len(wanted) == 0 || wanted[0].Name == "" || strings.Contains(arg, "://") {
		return slices.ContainsFunc(promised.Packages, func(r lang.Requirement) bool { return sameSource(r, arg) })
	}
	return !slices.ContainsFunc(wanted, func(r lang.Requirement) bool { return !promised.Has(r.Name) })
}

// sameSource reports whether a requirement is for the repository that an argument names, or both are for a folder.
func sameSource(r lang.Requirement, arg string) bool {
	if strings.Contains(arg, "://") {
		return strings.Contains(r.Text, strings.TrimSuffix(arg, ".git"))
	}
	return r.Name == "" && !strings.Contains(r.Text, "://")
}
