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
	return batch.Run(ctx, job, s.Options.Agent, new(secret.Keyring), s.Batch, func(b *batch.Batch) error {
		s.announce(ctx, b)
		e := experiment{
			batch:     b,
			runner:    task.NewRunner(job, b, s.Options.CheckTimeout),
			baseline:  task.Arm{Name: armBaseline, Populate: before.Write},
			candidate: task.Arm{Name: armCandidate, Populate: after.Write},
			tasks:     s.Tasks,
			trials:    make([]taskTrials, len(s.Tasks)),
		}
		decided, err := e.run(ctx, s.Options.Rules)
		if err != nil {
			return err
		}
		s.recordDecision(job, decided, e.trials)
		s.Result.Agent = b.Use()
		s.Result.Notes = append(s.Result.Notes, b.Caveats()...)
		return nil
	})
}

// announce says how many calls the gate will take.
func (s *state) announce(ctx context.Context, b *batch.Batch) {
	rules := s.Options.Rules
	callsPerTrial := 2 * task.Calls(s.Tasks) // on both sides
	calls := fmt.Sprintf("%d calls", rules.Trials*callsPerTrial)
	if rules.trialLimit() > rules.Trials {
		calls += fmt.Sprintf(", and up to %d if results are unclear,", rules.trialLimit()*callsPerTrial)
	}
	b.Announce(ctx, calls)
}

// experiment runs the trials of a gate.
type experiment struct {
	batch               *batch.Batch
	runner              *task.Runner
	baseline, candidate task.Arm
	tasks               []task.Task
	// trials has those of each task so far.
	trials []taskTrials
}

// taskTrials are the trials of one task. Both sides have the same number.
type taskTrials struct{ baseline, candidate []task.Trial }

// run runs trials until the rules reach a decision.
func (e *experiment) run(ctx context.Context, rules Rules) (decision, error) {
	pairs := make([]pair, len(e.tasks))
	return rules.settle(pairs, func(wanted []int) error {
		if err := e.extend(ctx, wanted); err != nil {
			return err
		}
		for i, trials := range e.trials {
			pairs[i] = pair{
				id:          e.tasks[i].ID,
				baseline:    task.Reported(trials.baseline),
				candidate:   task.Reported(trials.candidate),
				judgeWeight: e.tasks[i].JudgeWeight,
			}
		}
		return nil
	})
}

// extend runs trials until each task has the number wanted on each side.
// The sides take turns, so that a time when the model is slow or poor affects both alike.
func (e *experiment) extend(ctx context.Context, wanted []int) error {
	type pending struct {
		task   task.Task
		arm    task.Arm
		number int
		result *task.Trial
	}
	var queue []pending
	for i, t := range e.tasks {
		trials := &e.trials[i]
		done := len(trials.baseline)
		blanks := make([]task.Trial, wanted[i]-done)
		trials.baseline = append(trials.baseline, blanks...)
		trials.candidate = append(trials.candidate, blanks...)
		for n := done; n < wanted[i]; n++ {
			queue = append(queue,
				pending{t, e.baseline, n + 1, &trials.baseline[n]},
				pending{t, e.candidate, n + 1, &trials.candidate[n]},
			)
		}
	}
	return e.batch.Each(len(queue), func(u *batch.Unit, i int) error {
		p := queue[i]
		trial, err := e.runner.Run(ctx, u, p.task, p.arm, p.number)
		*p.result = trial
		return err
	})
}

// recordDecision fills in the result, and plans a pull request if the candidate is promoted.
func (s *state) recordDecision(job *flow.Job, d decision, trials []taskTrials) {
	result := &s.Result
	result.Verdict = d.verdict
	result.Reasons = d.reasons
	result.Tasks = d.tasks
	for i, t := range s.Tasks {
		runs := slices.Concat(trials[i].baseline, trials[i].candidate)
		result.Tasks[i].Title = t.Title
		result.Tasks[i].Runs = task.Reported(runs)
		result.Runs += len(runs)
		result.Notes = append(result.Notes, task.Notes(t, runs)...)
		result.Notes = append(result.Notes, neverMetNote(t, runs)...)
	}
	improved := d.verdict == contract.ChangeImproved
	if improved && d.dropInDoubt {
		result.Reasons = append(result.Reasons,
			"it is not promoted while a drop is in doubt; a higher --max-trials may settle that")
	}
	result.Promote = improved && !d.dropInDoubt && len(result.Changes) > 0
	if result.Promote {
		result.PullRequest = s.planPR(job)
	}
}
