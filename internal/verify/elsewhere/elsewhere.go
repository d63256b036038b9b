// Package elsewhere repeats what worked in a job under each condition of other people's machines.
//
// The steps are played in side jobs, with each command spelt as the documents spell it: first plainly, and then once
// for each condition. What differs is played again, both ways, and is reported only if it differs every time.
package elsewhere

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/conditions"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/sys/tty"
	"skill-publish-verify/internal/verify/observe"
	"skill-publish-verify/internal/verify/recording"
	"skill-publish-verify/internal/verify/rules"
)

// Trial is a job whose steps have been run and judged.
type Trial struct {
	Env *jobenv.Env
	Run *rules.Run
	// ReadSkill reads the job's skill anew, for a side job to have as its own.
	ReadSkill func(context.Context) (*rules.Skill, error)
	// InSideJob calls use with a new job. That has this one's packages, unless python names another interpreter.
	InSideJob func(ctx context.Context, python string, use func(Side) error) error

	// Recording is the source of the steps, with the Stage that it was replayed on. If it is nil, the documents are.
	Recording *recording.Recording
	Stage     recording.Stage
	// Commands says how far each documented command got, and Timeout is the time that it had.
	Commands []contract.TriedCommand
	Timeout  time.Duration
	Untraced bool

	Status func(line string)
}

// Side is a job in which nothing has run yet.
type Side struct {
	Env *jobenv.Env
	Log observe.Log
	// Failures are those of its own installs, if it has any.
	Failures []lang.Failure
}

// attempt is one condition, and what is known of it so far.
type attempt struct {
	conditions.Condition
	python oldPython
	// unaffected says why the condition changes nothing for this skill, so that the plain play stands for it.
	unaffected string
	// settled is set once there is nothing to play, or no more.
	settled *contract.TriedCondition
	plays   []*play
}

func (a *attempt) settle(result contract.ConditionResult, reason string) {
	a.settled = &contract.TriedCondition{Name: a.Name, Result: result, Reason: reason}
}

// Try judges those of the selected conditions that are run. The results are in their order.
// A side job that goes wrong leaves its condition untried, so the only error is that of ctx.
func (t *Trial) Try(
	ctx context.Context, selected []conditions.Condition,
) (findings []contract.Finding, tried []contract.TriedCondition, err error) {
	var attempts []*attempt
	for _, c := range selected {
		if !c.ByReading {
			attempts = append(attempts, t.consider(ctx, c))
		}
	}
	t.Env.Ledger.Reap() // a server of the job's would be in the way
	plain := t.playAll(ctx, attempts)
	for _, a := range attempts {
		if a.settled == nil {
			findings = append(findings, t.conclude(a, plain)...)
		}
		tried = append(tried, *a.settled)
	}
	return findings, tried, ctx.Err()
}

// playAll adds plays to the attempts that are not settled, and returns the plain ones.
func (t *Trial) playAll(ctx context.Context, attempts []*attempt) (plain []*play) {
	open := func() []*attempt {
		return slices.DeleteFunc(slices.Clone(attempts), func(a *attempt) bool { return a.settled != nil })
	}
	if len(open()) == 0 {
		return nil
	}
	t.Status("conditions: repeating the commands as the documents spell them")
	first, err := t.play(ctx, &attempt{}, nil)
	if err != nil || !slices.ContainsFunc(first.steps, (*step).isEvidence) {
		for _, a := range open() {
			a.settle(contract.ConditionUntried, whyUntried(err))
		}
		return nil
	}
	plain = []*play{first}
	playUnder := func(a *attempt) {
		t.Status("condition " + a.Name)
		if p, err := t.play(ctx, a, first); err != nil {
			a.settle(contract.ConditionUntried, whyUntried(err))
		} else {
			a.plays = append(a.plays, p)
		}
	}

	attempts = slices.DeleteFunc(open(), func(a *attempt) bool { return a.unaffected != "" })
	var group errgroup.Group
	group.SetLimit(t.atOnce())
	for _, a := range open() {
		group.Go(func() error {
			playUnder(a)
			return nil
		})
	}
	_ = group.Wait() // none fails

	// Alone, a job has the machine's ports and processors to itself. The plain play comes last, so that
	// it meets whatever the others left in the way. Only a changed result may be chance twice over.
	for _, isSuspect := range []func(comparison) bool{comparison.differs, comparison.hasOtherResult} {
		suspects := slices.DeleteFunc(open(), func(a *attempt) bool { return !isSuspect(t.compare(a, plain)) })
		if len(suspects) == 0 {
			break
		}
		for _, a := range suspects {
			playUnder(a)
		}
		again, err := t.play(ctx, &attempt{}, first)
		if err != nil {
			for _, a := range suspects {
				a.settle(contract.ConditionUntried, whyUntried(err))
			}
			break
		}
		plain = append(plain, again)
	}
	return plain
}

// atOnce is how many side jobs run together. Servers take turns, unless each job has a network of its own.
func (t *Trial) atOnce() int {
	ownsNetwork := t.Env.Sandbox.Sealed && t.Env.Sandbox.Kind == proc.SandboxBwrap
	serves := func(s observe.Step) bool { return s.Lingering || observe.Ended(s.ExitCode) }
	if !ownsNetwork && slices.ContainsFunc(t.Run.Steps, serves) {
		return 1
	}
	return max(4, runtime.NumCPU())
}

func whyUntried(err error) string {
	if err == nil {
		return nothingWorked
	}
	return fmt.Sprint("its job could not be run: ", excerpt.Clip(tty.Message(err), maxQuote))
}

const nothingWorked = "no documented command of the skill's own worked here, so there is nothing to repeat"
