package nodes

import (
	"context"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/verify/recording"
	"skill-publish-verify/internal/verify/submission"
)

// replayRun stands in for the agent of agent_run, and delivers as one does.
func replayRun(ctx context.Context, job *flow.Job, s *state) error {
	rec, err := recording.Load(s.Options.recordingOf(s.Case.Path))
	if err != nil {
		return err
	}
	if steps, _ := s.log().Steps(s.Env); len(steps) > 0 {
		if err := rewind(ctx, job, s); err != nil {
			return err
		}
	}
	baseline, err := s.baseline()
	if err != nil {
		return err
	}
	published, err := baseline.Skill(ctx, s.Env, s.Case.SkillDir, nil)
	if err != nil {
		return err
	}
	stage := recording.Stage{
		Env:         s.Env,
		Case:        s.Case,
		Skill:       published,
		SkillDigest: baseline.Digest(),
		Untraced:    s.Options.Trace == string(contract.TraceInterpreters),
		Log:         s.log(),
		Reserved:    reserved,
		Status:      job.Progress().Status,
	}
	record, findings, err := rec.Replay(ctx, stage)
	if err != nil {
		return err
	}
	s.Replayed = findings
	if err := disk.WriteJSON(s.path(runRecordFile), record); err != nil {
		return err
	}
	return acceptRun(ctx, s)
}

// replayReport stands in for the agent of agent_report. It has no opinions to give.
func replayReport(s *state) error {
	var report strings.Builder
	report.WriteString("# Replay\n\nThis is a replay: a recorded run was repeated against today's skill, with no model.\n")
	for i, section := range submission.Sections() {
		text := []string{
			"Not scored, since no agent read the skill.",
			"Only those among the verified facts below.",
			"Not assessed: a replay does not read SKILL.md.",
			"Artifacts were matched with the recording's by folder, type and count. Their content was not judged.",
			"See the fix of each finding below.",
		}[i]
		report.WriteString("\n## " + section + "\n\n" + text + "\n")
	}
	if err := disk.WriteFile(s.path(reportFile), []byte(report.String()), 0o644); err != nil {
		return err
	}
	return acceptReport(s)
}
