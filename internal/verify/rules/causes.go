package rules

import (
	"cmp"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/skill"
)

// linkRepairs gives an edit the cause of the fault in that file, which it mends.
func linkRepairs(findings []contract.Finding) {
	inFile := map[string]string{}
	for _, f := range findings {
		if !isError(f) || f.Kind == finding.SkillModified.Name {
			continue
		}
		for _, file := range []string{f.Subject, f.File} {
			inFile[file] = cmp.Or(inFile[file], finding.CauseOf(f))
		}
	}
	for i, f := range findings {
		if f.Kind == finding.SkillModified.Name && f.Subject != skill.FileName {
			findings[i].Cause = inFile[f.Subject]
		}
	}
}

// replayed returns the findings of a replay. A step that diverged gets the cause of the fault that it
// met, and any other divergence, such as a lost artifact, that of the first such fault before it.
func replayed(in *inquiry) []contract.Finding {
	if !in.diverged() {
		return in.Replayed
	}
	byCommand := map[string]string{}
	first := ""
	for _, st := range in.steps {
		command := Short(*st.Step, in.Skill.JobDir)
		cause := byCommand[command]
		for _, found := range in.findingsOf(st) {
			if cause == "" && isError(found) {
				cause = finding.CauseOf(found)
			}
		}
		byCommand[command] = cause
	}
	findings := slices.Clone(in.Replayed)
	for i, f := range findings {
		if f.Kind != finding.ReplayDiverged.Name || f.Machine {
			continue
		}
		cause, isStep := byCommand[f.Subject]
		if !isStep {
			cause = first
		}
		findings[i].Cause = cause
		first = cmp.Or(first, cause)
	}
	return findings
}
