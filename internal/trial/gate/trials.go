package gate

import (
	"context"
	"fmt"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent/batch"
	"skill-publish-verify/internal/sys/secret"
	"skill-publish-verify/internal/trial/task"
)

// runTrials tries each task on both sides, in as many rounds as the decision needs.
func runTrials(ctx context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	before, after, err := s.configs(ctx, job)
	if err != nil {
		return nil, err
	}
	arms := [2]task.Arm{{Name: baseline, Populate: before.Write}, {Name: candidate, Populate: after.Write}}
	return batch.Run(ctx, job, s.Options.Agent, new(secret.Keyring), s.Batch, func(b *batch.Batch) error {
		rules, round := s.Options.Rules, 2*task.Calls(s.Tasks)
		calls := fmt.Sprintf("%d calls", rules.Trials*round)
		if rules.limit() > rules.Trials {
			calls += fmt.Sprintf(", and up to %d if results are unclear,", rules.limit()*round)
		}
		b.Announce(ctx, calls)
		runner := task.NewRunner(job, b, stage(job), s.Options.CheckTimeout)
		pairs := make([]pair, len(s.Tasks))
		trials := make([]sides, len(s.Tasks))
		decided, err := rules.settle(pairs, func(wanted []int) error {
			if err := s.extend(ctx, b, runner, arms, trials, wanted); err != nil {
				return err
			}
			for i, t := range trials {
				pairs[i] = pair{id: s.Tasks[i].ID, baseline: task.Reported(t[0]), candidate: task.Reported(t[1])}
			}
			return nil
		})
		if err == nil {
			s.conclude(job, decided, trials)
			s.Result.Agent, s.Result.Notes = b.Use(), append(s.Result.Notes, b.Caveats()...)
		}
		return err
	})
}

// sides has a task's trials so far: those of the baseline, and those of the candidate.
type sides [2][]task.Trial

// extend runs the trials that each task lacks.
// The two sides take turns, so that a slow or bad hour of the model's hits both.
func (s *state) extend(
	ctx context.Context, b *batch.Batch, runner *task.Runner, arms [2]task.Arm, trials []sides, wanted []int,
) error {
	type slot struct{ task, side, index int }
	var slots []slot
	for i := range trials {
		for index := len(trials[i][0]); index < wanted[i]; index++ {
			for side := range arms {
				trials[i][side] = append(trials[i][side], task.Trial{})
				slots = append(slots, slot{i, side, index})
			}
		}
	}
	return b.Each(len(slots), func(u *batch.Unit, i int) error {
		at := slots[i]
		trial, err := runner.Run(ctx, u, s.Tasks[at.task], arms[at.side], at.index+1)
		trials[at.task][at.side][at.index] = trial
		return err
	})
}

func (s *state) conclude(job *flow.Job, d decision, trials []sides) {
	r := &s.Result
	r.Verdict, r.Reasons, r.Tasks = d.verdict, d.reasons, d.tasks
	for i, t := range s.Tasks {
		runs := slices.Concat(trials[i][0], trials[i][1])
		r.Tasks[i].Title = t.Title
		r.Tasks[i].Runs = task.Reported(runs)
		r.Runs += len(runs)
		r.Notes = append(r.Notes, task.Notes(t, runs)...)
		r.Notes = append(r.Notes, neverMet(t, runs)...)
	}
	if d.verdict == contract.ChangeImproved && d.doubt {
		r.Reasons = append(r.Reasons, "it is not promoted while a drop is in doubt; a higher --max-trials may settle that")
	}
	if r.Promote = d.verdict == contract.ChangeImproved && !d.doubt && len(r.Changes) > 0; r.Promote {
		r.PullRequest = s.plan(job)
	}
}
