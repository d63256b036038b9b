package nodes

import (
	"context"
	"io"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/verify/observe"
)

// DefaultTimeout is the time that exec gives a command unless it is told otherwise.
const DefaultTimeout = observe.DefaultTimeout

// TimeoutMode says how Exec arrives at a command's time limit.
type TimeoutMode int

// Modes.
const (
	// TimeoutAuto is TimeoutOfJob for a Timeout of DefaultTimeout, and TimeoutExact for any other.
	// It serves callers that name no mode.
	TimeoutAuto TimeoutMode = iota
	// TimeoutExact takes Command.Timeout as it is.
	TimeoutExact
	// TimeoutOfJob takes the limit that the job's brief names: DefaultTimeout, or half of a driven agent's
	// own limit if that is less, so that a command that hangs costs it a step and not its whole attempt.
	TimeoutOfJob
)

// Command is what Exec runs.
type Command struct {
	Argv []string
	// Timeout of zero is none.
	Timeout        time.Duration
	Stdout, Stderr io.Writer
	TimeoutMode    TimeoutMode
	// OnTimeout, if set, is told the limit that ended the command.
	OnTimeout func(limit time.Duration)
}

// limit returns the time that c has in a job that gives ofJob.
func (c Command) limit(ofJob time.Duration) time.Duration {
	if c.TimeoutMode == TimeoutOfJob || c.TimeoutMode == TimeoutAuto && c.Timeout == DefaultTimeout {
		return ofJob
	}
	return c.Timeout
}

// Exec runs a command in the waiting job in dir, as the new user, and logs it
// as evidence. It returns the command's exit status; an error means that the
// command could not be run or logged. It takes no lock, so calls may overlap.
func Exec(ctx context.Context, dir string, c Command) (int, error) {
	job, err := graph.Peek(dir)
	if err != nil {
		return 0, err
	}
	s := job.State
	if job.WithAgent == "" {
		return 0, contract.Errorf(contract.CodeResume,
			"the job in %s is not waiting for an agent; resume it first", job.Dir)
	}
	if err := s.checkPlace(job.Dir); err != nil {
		return 0, err
	}
	call := observe.Call{
		ID:       observe.NewID(),
		Argv:     c.Argv,
		Timeout:  c.limit(s.execTimeout()),
		Stdout:   c.Stdout,
		Stderr:   c.Stderr,
		Untraced: s.Options.untraced(),
	}
	began := time.Now()
	var step observe.Step
	runStep := func() (err error) {
		step, err = s.log().Run(ctx, s.Env, call)
		return err
	}
	if s.Options.Record && job.WithAgent == nodeAgentRun {
		err = s.tape().Around(call.ID, runStep)
	} else {
		err = runStep()
	}
	// A command may exit with that status by itself, so the time is checked too.
	timedOut := step.TimedOut() && call.Timeout > 0 && time.Since(began) >= call.Timeout
	if timedOut && c.OnTimeout != nil {
		c.OnTimeout(call.Timeout)
	}
	return step.ExitCode, err
}
