package nodes

import (
	"path/filepath"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/verify/submission"
)

// Describe fills in the skill, the case and the verdict of a verification, as far as they are known.
func Describe(job *contract.JobStatus) {
	if s, ok := graph.Stored(job.WorkDir); ok {
		job.Skill = filepath.Base(s.Case.SkillDir)
		job.Case = s.casePath()
		job.Verdict = s.Judgment.Verdict
		return
	}
	// Of a finished job, only the report and the artifacts are left.
	text, _ := contract.ReadText(filepath.Join(job.WorkDir, reportFile), 2*contract.MaxDeliveryBytes)
	job.Skill, job.Case, job.Verdict = report.ReadVerifiedFacts(submission.FactsIn(text))
}

// casePath returns the path of the case's file, or "" if it has none.
func (s *state) casePath() string {
	if s.Options.Smoke {
		return ""
	}
	return s.Case.Path
}
