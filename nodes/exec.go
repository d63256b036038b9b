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

// Command is what Exec runs.
type Command struct {
	Argv []string
	// Timeout of zero is none. DefaultTimeout is shortened to half of a driven agent's
	// own time limit, so that a command that hangs costs it a step and not its whole attempt.
	Timeout        time.Duration
	Stdout, Stderr io.Writer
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
	if c.Timeout == DefaultTimeout {
		c.Timeout = s.execTimeout()
	}
	call := observe.Call{
		ID:       observe.NewID(),
		Argv:     c.Argv,
		Timeout:  c.Timeout,
		Stdout:   c.Stdout,
		Stderr:   c.Stderr,
		Untraced: s.Options.Trace == string(contract.TraceInterpreters),
	}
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
	return step.ExitCode, err
}
