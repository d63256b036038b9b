package nodes

import (
	"context"
	"slices"

	"skill-publish-verify/flow"
	"skill-publish-verify/internal/conditions"
	"skill-publish-verify/internal/lint"
	"skill-publish-verify/internal/verify/elsewhere"
	"skill-publish-verify/internal/verify/evidence"
	"skill-publish-verify/internal/verify/recording"
	"skill-publish-verify/internal/verify/rules"
)

// tryConditions repeats a run that has been judged under each condition, and judges it again with what that shows.
func tryConditions(ctx context.Context, job *flow.Job, s *state, run *rules.Run, baseline *evidence.Baseline) error {
	selected, err := conditions.Select(s.Options.Conditions)
	if err != nil || len(selected) == 0 {
		return err
	}
	defer clearSideJobs(s)
	trial := elsewhere.Trial{
		Env: s.Env,
		Run: run,
		ReadSkill: func(ctx context.Context) (*rules.Skill, error) {
			return baseline.Skill(ctx, s.Env, s.Case.SkillDir, run.Changes)
		},
		InSideJob: func(ctx context.Context, python string, use func(elsewhere.Side) error) error {
			return inSideJob(ctx, s, python, func(side *state) error {
				return use(elsewhere.Side{Env: side.Env, Log: side.log(), Failures: side.Install.Failures})
			})
		},
		Commands: s.Judgment.Commands,
		Timeout:  s.Options.CommandTimeout,
		Untraced: s.Options.untraced(),
		Status:   job.Progress().Status,
	}
	if s.Options.Replay {
		if trial.Recording, err = recording.Load(s.Options.recordingOf(s.Case.Path)); err != nil {
			return err
		}
		trial.Stage = s.stageFor(run.Skill, baseline)
	}
	seen, tried, err := trial.Try(ctx, selected)
	if err != nil {
		return err
	}
	read, judged := lint.Conditions(run.Skill.Analysis, selected)
	run.Elsewhere = slices.Concat(seen, read)
	s.Judgment = judge(run, s)
	s.Judgment.Conditions = slices.Concat(tried, judged)
	return nil
}
