package nodes

import (
	"context"

	"skill-publish-verify/flow"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/verify/recording"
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
		Untraced:    s.Options.untraced(),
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
	return writeOwnReport(s,
		"# Replay\n\nThis is a replay: a recorded run was repeated against today's skill, with no model.\n",
		"Not assessed: a replay does not read SKILL.md.",
		"Artifacts were matched with the recording's by folder, type and count. Their content was not judged.")
}
