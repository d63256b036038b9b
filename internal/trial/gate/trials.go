package gate

import (
	"context"
	"fmt"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/trial/task"
)

// runTrials tries each task on both sides, in as many rounds as the decision needs.
func runTrials(ctx context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	before, after, err := s.configs(ctx, job)
	if err != nil {
		return nil, err
	}
	arms := [2]task.Arm{{Name: baseline, Furnish: before.Write}, {Name: candidate, Furnish: after.Write}}
	return agent.AtDesk(ctx, job, s.Options.Agent, s.Site, func(d *agent.Desk) error {
		rules, round := s.Options.Rules, 2*task.Calls(s.Tasks)
		calls := fmt.Sprintf("%d calls", rules.Trials*round)
		if rules.limit() > rules.Trials {
			calls += fmt.Sprintf(", and up to %d if results are unclear,", rules.limit()*round)
		}
		d.Announce(ctx, calls)
		runner := task.NewRunner(job, d, stage(job), s.Options.CheckTimeout)
		pairs := make([]pair, len(s.Tasks))
		decided, err := rules.settle(pairs, func(wanted []int) error { return s.extend(ctx, d, runner, arms, pairs, wanted) })
		if err == nil {
			s.conclude(job, decided, pairs)
			s.Result.Agent, s.Result.Notes = d.Use(), append(s.Result.Notes, d.Caveats()...)
		}
		return err
	})
}

// extend runs the trials that the pairs lack. The two sides take turns, so that a slow or bad hour of the model's hits both.
func (s *state) extend(ctx context.Context, d *agent.Desk, runner *task.Runner, arms [2]task.Arm, pairs []pair, wanted []int) error {
	type slot struct {
		task, side, n int
		result        *contract.Trial
	}
	var slots []slot
	for i := range pairs {
		p := &pairs[i]
		have := len(p.baseline)
		room := make([]contract.Trial, wanted[i]-have)
		p.id, p.baseline, p.candidate = s.Tasks[i].ID, slices.Concat(p.baseline, room), slices.Concat(p.candidate, room)
		for n := have; n < wanted[i]; n++ {
			slots = append(slots, slot{i, 0, n + 1, &p.baseline[n]}, slot{i, 1, n + 1, &p.candidate[n]})
		}
	}
	return d.Each(ctx, len(slots), func(ctx context.Context, i int) (err error) {
		at := slots[i]
		*at.result, err = runner.Run(ctx, s.Tasks[at.task], arms[at.side], at.n)
		return err
	})
}

func (s *state) conclude(job *flow.Job, d decision, pairs []pair) {
	r := &s.Result
	r.Verdict, r.Reasons, r.Tasks = d.verdict, d.reasons, d.tasks
	for i, p := range pairs {
		r.Tasks[i].Title, r.Tasks[i].Runs = s.Tasks[i].Title, slices.Concat(p.baseline, p.candidate)
		r.Runs, r.Notes = r.Runs+len(r.Tasks[i].Runs), append(r.Notes, task.Notes(s.Tasks[i], r.Tasks[i].Runs)...)
		r.Notes = append(r.Notes, neverMet(s.Tasks[i], r.Tasks[i].Runs)...)
	}
	if d.verdict == contract.ChangeImproved && d.doubt {
		r.Reasons = append(r.Reasons, "it is not promoted while a drop is in doubt; a higher --max-trials may settle that")
	}
	if r.Promote = d.verdict == contract.ChangeImproved && !d.doubt && len(r.Changes) > 0; r.Promote {
		r.PullRequest = s.plan(job)
	}
}
