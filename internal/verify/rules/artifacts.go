package rules

import (
	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/skill"
)

// Artifact is a file or directory that the run record lists, or a file in such a directory.
type Artifact struct {
	// Name is relative to the job.
	Name string
	// Problem completes a sentence that starts with the name. It is "" for a sound one.
	Problem string
	// HasSignature is set if its extension names a format that can be told by its content.
	HasSignature bool
	EmptyFolder  bool
}

func badArtifacts(in *inquiry) (findings []contract.Finding) {
	for _, a := range in.Artifacts {
		if a.Problem == "" {
			continue
		}
		found := newFinding(finding.BadArtifact, a.Name, skill.Place{})
		found.Severity = errorIf(a.HasSignature)
		found.Message = a.Name + " " + a.Problem
		found.Fix = "Make the step that writes it produce the real thing, or exit with an error when it cannot."
		findings = append(findings, found)
	}
	return findings
}
