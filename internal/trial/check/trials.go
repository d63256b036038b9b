package check

import (
	"context"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent/batch"
	"skill-publish-verify/internal/stats"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/trial/task"
)

// runTrials tries each task with its skill, and under --baseline also without.
func runTrials(ctx context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	if len(s.Tasks) == 0 {
		return nil, nil
	}
	return batch.Run(ctx, job, s.Options.Agent, s.keyring(), s.Batch, func(b *batch.Batch) error {
		s.announce(ctx, b)
		runner := task.NewRunner(job, b, stage(job), s.Options.CheckTimeout)
		perTask := s.Options.Trials * s.arms()
		trials := make([]task.Trial, len(s.Tasks)*perTask)
		err := b.Each(len(trials), func(u *batch.Unit, i int) (err error) {
			t, n := s.Tasks[i/perTask], i%perTask
			arm := s.withSkill(job, b, t.SkillDir)
			if n >= s.Options.Trials {
				arm = task.Arm{Name: "none"}
			}
			trials[i], err = runner.Run(ctx, u, t, arm, n%s.Options.Trials+1)
			return err
		})
		if err == nil {
			s.sumUp(slices.Collect(slices.Chunk(trials, perTask)))
			s.Result.Agent, s.Result.Notes = b.Use(), append(s.Result.Notes, b.Caveats()...)
		}
		return err
	})
}

// sumUp fills in the result from each task's trials, of which those with the skill come first.
func (s *state) sumUp(byTask [][]task.Trial) {
	k, r := s.Options.Trials, &s.Result
	var passes, passesWithout, once, always int
	for i := range byTask {
		trials := task.Reported(byTask[i])
		t := s.Tasks[i]
		checked := contract.CheckedTask{ID: t.ID, Skill: t.Skill, Prompt: excerpt.Clip(t.Prompt, 2000), Passes: countPasses(trials[:k]), Runs: trials}
		for _, trial := range trials[:k] {
			for _, name := range task.Missing(trial) {
				if !slices.Contains(checked.Missing, name) {
					checked.Missing = append(checked.Missing, name)
				}
			}
		}
		if checked.Passed = checked.Passes == k; checked.Passed {
			always++
		}
		if s.Options.Baseline {
			checked.PassesWithout = new(countPasses(trials[k:]))
			passesWithout += *checked.PassesWithout
		}
		passes, once = passes+checked.Passes, once+min(checked.Passes, 1)
		r.Tasks, r.Notes = append(r.Tasks, checked), append(r.Notes, task.Notes(t, byTask[i])...)
	}
	n := len(byTask)
	r.PassRate, r.PassAtK, r.PassHatK = *share(passes, n*k), *share(once, n), *share(always, n)
	if s.Options.Baseline {
		r.Uplift = new(stats.RateDifference(passesWithout, passes, n*k).Points())
	}
}

func countPasses(trials []contract.Trial) (n int) {
	for _, trial := range trials {
		if trial.Passed {
			n++
		}
	}
	return n
}

// share is nil for a share of nothing.
func share(part, whole int) *float64 {
	if whole == 0 {
		return nil
	}
	return new(stats.Round(float64(part) / float64(whole)))
}
