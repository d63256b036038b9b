package nodes

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"skill-publish-verify/flow"
	"skill-publish-verify/internal/delivery"
	"skill-publish-verify/internal/disk"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/recording"
)

// replayRun stands in for the agent of agent_run, and delivers as one does.
func replayRun(ctx context.Context, job *flow.Job, s *state) error {
	rec, err := recording.Load(s.Case.Path)
	if err != nil {
		return err
	}
	if steps, _ := s.log().Steps(); len(steps) > 0 {
		if err := rewind(ctx, job, s); err != nil {
			return err
		}
	}
	baseline, err := s.baseline()
	if err != nil {
		return err
	}
	record, findings, err := rec.Replay(ctx, recording.Stage{Env: s.Env, Case: s.Case, Baseline: baseline, Log: s.log(), Reserved: reserved})
	if err != nil {
		return err
	}
	s.Replayed = findings
	return errors.Join(disk.WriteJSON(s.path(runRecordFile), record), acceptRun(ctx, s))
}

// rewind undoes an interrupted replay, whose steps may not bear running twice.
func rewind(ctx context.Context, job *flow.Job, s *state) error {
	s.Env.Ledger.Reap()
	if err := disk.Prune(job.Dir(), slices.Concat(reserved, []string{jobenv.TmpDir, jobenv.HomeDir, ".cache", jobenv.SlashTmpDir})); err != nil {
		return err
	}
	for _, node := range []func(context.Context, *flow.Job, *state) (*flow.Suspension, error){copySkill, installDeps, preflight} {
		if _, err := node(ctx, job, s); err != nil {
			return err
		}
	}
	return errors.Join(disk.RemoveAll(string(s.log())), os.Mkdir(string(s.log()), 0o700))
}

// replayReport stands in for the agent of agent_report. It has no opinions to give.
func replayReport(s *state) error {
	var report strings.Builder
	report.WriteString("# Replay\n\nThis is a replay: a recorded run was repeated against today's skill, with no model.\n")
	for i, section := range delivery.Sections() {
		text := []string{
			"Not scored, since no agent read the skill.",
			"Only those among the verified facts below.",
			"Not assessed: a replay does not read SKILL.md.",
			"Artifacts were matched with the recording's by folder, type and count. Their content was not judged.",
			"See the fix of each finding below.",
		}[i]
		report.WriteString("\n## " + section + "\n\n" + text + "\n")
	}
	return errors.Join(disk.WriteFile(s.path(reportFile), []byte(report.String()), 0o644), acceptReport(s))
}
