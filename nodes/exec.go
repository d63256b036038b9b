package nodes

import (
	"context"
	"io"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/verify/evidence"
)

// Command is what Exec runs.
type Command struct {
	Argv []string
	// Timeout of zero is none.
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
	s, dir, waiting := job.State, job.Dir, job.WithAgent
	if waiting == "" {
		return 0, contract.Errorf(contract.CodeResume, "the job in %s is not waiting for an agent; resume it first", dir)
	}
	if err := s.checkPlace(dir); err != nil {
		return 0, err
	}
	if c.Timeout == evidence.DefaultTimeout {
		c.Timeout = s.execTimeout()
	}
	call := evidence.Call{ID: evidence.NewID(), Argv: c.Argv, Timeout: c.Timeout, Stdout: c.Stdout, Stderr: c.Stderr}
	var step evidence.Step
	run := func() (err error) {
		step, err = s.log().Run(ctx, s.Env, call)
		return err
	}
	if s.Options.Record && waiting == nodeAgentRun {
		err = s.tape().Around(call.ID, run)
	} else {
		err = run()
	}
	return step.ExitCode, err
}
