package check

import (
	"context"
	"path/filepath"
	"slices"

	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent/batch"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/trial/task"
)

// The names of the arms.
const (
	armWithSkill    = "skill"
	armWithoutSkill = "none"
)

// runTrials tries each task with its skill, and under --baseline also without.
func runTrials(ctx context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	if len(s.Tasks) == 0 {
		return nil, nil
	}
	return batch.Run(ctx, job, s.Options.Agent, s.keyring(), s.Batch, func(b *batch.Batch) error {
		s.announce(ctx, b)
		trialsByTask, err := s.tryTasks(ctx, job, b)
		if err != nil {
			return err
		}
		s.summarize(trialsByTask)
		s.Result.Agent = b.Use()
		s.Result.Notes = append(s.Result.Notes, b.Caveats()...)
		if !b.Info().ReportsTools && slices.ContainsFunc(s.Tasks, func(t task.Task) bool { return t.JudgeActions }) {
			s.Result.Notes = append(s.Result.Notes, "some evals are about what the agent does or which skill it "+
				"loads; only --agent NAME shows that, so they were graded on the answer and the files alone")
		}
		return nil
	})
}

// tryTasks returns the trials of each task: first those with the skill, then those without.
func (s *state) tryTasks(ctx context.Context, job *flow.Job, b *batch.Batch) ([][]task.Trial, error) {
	runner := task.NewRunner(job, b, s.Options.CheckTimeout)
	perArm := s.Options.Trials
	perTask := perArm * s.armCount()
	trials := make([]task.Trial, len(s.Tasks)*perTask)
	err := b.Each(len(trials), func(u *batch.Unit, i int) error {
		t := s.Tasks[i/perTask]
		arm := task.Arm{Name: armWithoutSkill}
		if i%perTask < perArm {
			arm = s.skillArm(job, b, t.SkillDir)
		}
		trial, err := runner.Run(ctx, u, t, arm, i%perArm+1)
		trials[i] = trial
		return err
	})
	if err != nil {
		return nil, err
	}
	return slices.Collect(slices.Chunk(trials, perTask)), nil
}

func (s *state) armCount() int {
	if s.Options.Baseline {
		return 2
	}
	return 1
}

// skillArm returns the arm that installs the job's copy of the skill in skillDir.
func (s *state) skillArm(job *flow.Job, b *batch.Batch, skillDir string) task.Arm {
	staged := s.Staged[skillDir]
	return task.Arm{
		Name:  armWithSkill,
		Skill: staged.Name,
		Populate: func(workspace string) error {
			return skill.CopyAll(staged.dir(job), filepath.Join(workspace, b.Info().SkillsDir, staged.Name))
		},
	}
}
