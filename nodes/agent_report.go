package nodes

import (
	"context"
	"os"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/verify/submission"
)

// agentReport has an agent write the usability report.
func agentReport(ctx context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	if s.Options.Replay {
		return nil, replayReport(s)
	}
	if s.Options.Smoke {
		return nil, smokeReport(s)
	}
	brief := &contract.ReportBrief{
		Brief:                  contract.Brief{Node: nodeAgentReport, BriefPath: s.path(reportBriefFile)},
		Demand:                 s.Case.Demand,
		SkillMDPath:            s.path(jobenv.SkillDir, skill.FileName),
		RunRecordPath:          s.path(runRecordFile),
		VerifyFactsPath:        s.path(factsFile),
		Judgment:               s.Judgment,
		VerifySummary:          s.Summary,
		ReportFile:             s.path(reportFile),
		ReportRequiredSections: submission.Sections(),
	}
	_, suspension, err := assign(ctx, job, s, assignment{
		role: "report", brief: brief, common: &brief.Brief, file: brief.ReportFile,
		subject: brief,
		accept:  func() error { return acceptReport(s) },
	})
	return suspension, err
}

// acceptReport validates the report and adds the verified facts to it, so that they outlive cleanup.
func acceptReport(s *state) error {
	report, err := submission.ReadReport(s.path(reportFile))
	if err != nil {
		return err
	}
	facts, err := os.ReadFile(s.private(verifiedFile))
	if err != nil {
		return err
	}
	report = submission.WithFacts(s.Env.Redactor().Replace(report), string(facts))
	return disk.WriteFile(s.path(reportFile), []byte(report), 0o644)
}

// writeOwnReport delivers the report of a run that had no agent. It says what became of the documents and the results.
func writeOwnReport(s *state, opening, documents, results string) error {
	texts := []string{
		"Not scored, since no agent read the skill.",
		"Only those among the verified facts below.",
		documents,
		results,
		"See the fix of each finding below.",
	}
	var report strings.Builder
	report.WriteString(opening)
	for i, section := range submission.Sections() {
		report.WriteString("\n## " + section + "\n\n" + texts[i] + "\n")
	}
	if err := disk.WriteFile(s.path(reportFile), []byte(report.String()), 0o644); err != nil {
		return err
	}
	return acceptReport(s)
}
