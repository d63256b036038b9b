package rules

import (
	"fmt"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/proc"
)

// suppliedVariables reports the variables that a script cannot do without, and that only the agent knew to set.
func suppliedVariables(in *inquiry) (findings []contract.Finding) {
	for _, static := range in.Skill.Static {
		if static.Kind != finding.UndocumentedEnv.Name || !in.Skill.requires(static.File, static.Subject) {
			continue
		}
		wasSet := slices.ContainsFunc(in.calls, func(c *call) bool {
			return c.script == static.File && in.worked(c) && proc.Getenv(c.top.Vars, static.Subject) != ""
		})
		didWithout := slices.ContainsFunc(in.allSuccesses, func(c *call) bool {
			return c.script == static.File && proc.Getenv(c.Vars, static.Subject) == ""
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
