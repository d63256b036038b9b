package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/proc"
)

// repairBetween returns what the agent did, unasked, between a failing call and the one that then worked.
// It completes "the agent ...", and is "" if the agent did nothing of the kind.
func (in *inquiry) repairBetween(failed, worked *call) string {
	for _, change := range in.Changes {
		inTime := !change.Time.Before(failed.step.Started.Add(-clockSlack)) && !change.Time.After(worked.step.End())
		if inTime && in.isRepair(change) && in.bearsOn(change, failed) {
			return change.verb() + " " + change.Name
		}
	}
	// With other arguments, those are the likelier cure.
	if !slices.Equal(failed.top.ScriptArgs, worked.top.ScriptArgs) {
		return ""
	}
	for _, setting := range worked.top.Vars {
		name, _, _ := strings.Cut(setting, "=")
		if !slices.Contains(failed.top.Vars, setting) && !in.Skill.Mentions(name) {
			return "set " + name
		}
	}
	for _, i := range in.installsBetween(failed, worked) {
		for _, word := range i.packages() {
			if !in.Skill.Promises(i.Language, word) {
				return "installed " + word
			}
		}
	}
	if crash := failed.Crash; crash != nil && crash.Reason == lang.NoFile && in.onlyAgentActedBetween(failed, worked) {
		return "provided for " + in.Skill.short(crash.Subject, maxSubject)
	}
	return ""
}

// onlyAgentActedBetween reports whether two calls ran in one directory, with no set-up step of the skill between them.
func (in *inquiry) onlyAgentActedBetween(first, last *call) bool {
	return first.Dir == last.Dir && !slices.ContainsFunc(in.calls, func(c *call) bool {
		return order(first, c) < 0 && order(c, last) < 0 && c.top != last.top && in.worked(c) && !isProbe(c.ScriptArgs)
	})
}

// suppliedVariables reports the variables that a script cannot do without, and that only the agent knew to set.
func suppliedVariables(in *inquiry) (findings []contract.Finding) {
	for _, static := range in.Skill.Static {
		if static.Kind != finding.UndocumentedEnv.Name || !in.Skill.requires(static.File, static.Subject) {
			continue
		}
		wasSet := slices.ContainsFunc(in.calls, func(c *call) bool {
			return c.script == static.File && in.worked(c) && proc.Getenv(c.top.Vars, static.Subject) != ""
		})
		didWithout := slices.ContainsFunc(in.calls, func(c *call) bool {
			return c.script == static.File && in.worked(c) && !isProbe(c.ScriptArgs) && proc.Getenv(c.Vars, static.Subject) == ""
		})
		if !wasSet || didWithout {
			continue
		}
		found := newFinding(finding.MissingEnv, static.Subject, skill.Place{File: static.File, Line: static.Line})
		found.Severity = contract.SeverityError
		found.Message = fmt.Sprintf("the agent set %s, which %s cannot do without and no document names",
			static.Subject, static.File)
		found.Fix = static.Fix
		found.Cause = finding.CauseOf(static)
		findings = append(findings, found)
	}
	return findings
}

// requires reports whether a published file fails without a variable.
func (s *Skill) requires(file, name string) bool {
	source := s.Sources.Of(file)
	return source != nil && slices.ContainsFunc(source.Variables, func(v lang.Variable) bool {
		return v.Name == name && v.Required
	})
}

// clockSlack allows for file times, which come from a coarser clock.
const clockSlack = 20 * time.Millisecond

// bearsOn reports whether a change can have mended a call.
func (in *inquiry) bearsOn(change Change, c *call) bool {
	return change.Kind == Added || !skill.IsDocument(change.Name) && !skill.IsSample(change.Name) || change.Name == c.script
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
