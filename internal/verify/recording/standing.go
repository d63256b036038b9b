package recording

import (
	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
)

// maxErrors bounds the errors that a recording keeps of its run.
const maxErrors = 5

func errorsOf(j contract.Judgment) (errors []contract.Finding) {
	for _, fault := range finding.Group(j.Findings) {
		if fault.Severity == contract.SeverityError && len(errors) < maxErrors {
			errors = append(errors, fault.Finding)
		}
	}
	return errors
}

// standing returns the findings that keep an unchanged skill at the verdict that it was recorded with.
func (p *player) standing() (findings []contract.Finding) {
	if p.recorded.Verdict == "" || !p.isAsRecorded() {
		return nil
	}
	if p.recorded.Verdict == contract.VerdictInconclusive {
		f := note(contract.KindRecordingStale, "verdict",
			"the recorded run was inconclusive, and the skill has not changed since; verify it again with --record")
		f.Machine = true
		return []contract.Finding{f}
	}
	for _, f := range p.recorded.Errors {
		f.Message = "in the recorded run, " + p.expand(f.Message) + "; the skill has not changed since"
		f.Fix = p.expand(f.Fix)
		f.Subject = p.expand(f.Subject)
		f.Cause = p.expand(f.Cause)
		findings = append(findings, f)
	}
	return findings
}
