package observe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/sys/shell"
)

// Call is a command to observe.
type Call struct {
	// ID names the step; by default it gets a new one.
	ID             string
	Argv           []string
	Timeout        time.Duration
	Stdout, Stderr io.Writer
	// Untraced does without a trace of processes.
	Untraced bool
	// Alter, if set, has the last word on how the command is run.
	Alter func(*proc.Command)
	// Done, if set, is given the step once it is logged.
	Done func(Step)
}

// NewID returns a name for a step that sorts after those of earlier steps.
func NewID() string { return fmt.Sprintf("%d-%d", time.Now().UnixNano(), os.Getpid()) }

// Prepare sets a job up to be observed. Call it once its dependencies are installed.
func Prepare(ctx context.Context, env *jobenv.Env) error {
	if err := env.InstallHooks(ctx); err != nil {
		return fmt.Errorf("cannot write the interpreters' hooks into the job: %w", err)
	}
	return nil
}

// Run runs a call in env and logs it. The error is about the observing; what
// the command did is in the step.
func (l Log) Run(ctx context.Context, env *jobenv.Env, call Call) (Step, error) {
	step := newStep(env, call)
	file, err := l.begin(step)
	if err != nil {
		return step, fmt.Errorf("cannot log the command, so it was not run: %w", err)
	}
	defer file.Close()

	if !call.Untraced {
		step.TraceNote = traceRefusal(ctx, env)
	}
	c := command(ctx, env, call, step.ID, step.TraceNote == "")
	if call.Alter != nil {
		call.Alter(&c)
	}
	result, err := proc.Run(ctx, c)
	if err != nil && ctx.Err() == nil {
		return step, errors.Join(err, os.Remove(file.Name()))
	}
	if err != nil {
		result.ExitCode = exitTerminated
	}
	step.finish(env, result)
	if err := contract.Encode(file, step); err != nil {
		return step, fmt.Errorf("the command exited with %d, but that could not be logged: %w", step.ExitCode, err)
	}
	mayReportMore := step.Lingering || slices.ContainsFunc(step.Ran, func(p Process) bool { return p.unfinished() })
	if !mayReportMore {
		_ = env.Files().RemoveAll(reportFile(env, step.ID)) // or else cleanup does
	}
	if call.Done != nil {
		call.Done(step)
	}
	return step, nil
}

func newStep(env *jobenv.Env, call Call) Step {
	step := Step{
		ID:      cmp.Or(call.ID, NewID()),
		Argv:    redactAll(env.Redactor(), call.Argv),
		Started: time.Now(),
		Timeout: call.Timeout,
		Unset:   env.Unset(),
		Trace:   contract.TraceInterpreters,
	}
	if call.Untraced {
		step.TraceNote = "--trace interpreters was given"
	}
	step.Command = shell.Join(step.Argv)
	step.ExitCode = ExitUnfinished
	return step
}

// traceWorked spares the many sealed jobs of one process a trial each.
var traceWorked atomic.Bool

// traceRefusal returns why the commands of a job cannot be traced, or "". Which hooks a command
// gets depends on that, so it is tried beforehand, until it has worked once.
func traceRefusal(ctx context.Context, env *jobenv.Env) string {
	worked := filepath.Join(env.ReportsDir(), "traceable")
	if traceWorked.Load() || env.Files().Has(worked) {
		return ""
	}
	result, _ := proc.Run(ctx, proc.Command{Argv: []string{"/bin/sh", "-c", ":"}, Trace: true})
	if result.Tree != nil {
		traceWorked.Store(env.Sandbox.Sealed)
		_ = env.Files().WriteFile(worked, nil, 0o600) // or else it is tried again
	}
	return result.TraceRefused
}

func command(ctx context.Context, env *jobenv.Env, call Call, id string, traced bool) proc.Command {
	c := env.Command(call.Argv...)
	c.Timeout = call.Timeout
	c.Stdout = call.Stdout
	c.Stderr = call.Stderr
	c.Linger = true
	c.Trace = traced
	// A job that an earlier release started has no hooks yet. If they cannot be had, the command still runs.
	if !env.Files().Has(env.HooksStamp()) && Prepare(ctx, env) != nil {
		return c
	}
	report := reportFile(env, id)
	if env.Files().WriteFile(report, nil, 0o600) != nil {
		return c
	}
	return env.Hooked(c, report)
}

func (s *Step) finish(env *jobenv.Env, result proc.Result) {
	res := newResolver(env)
	s.ExitCode = result.ExitCode
	s.Stdout = res.secrets.Output(result.Stdout)
	s.Stderr = res.secrets.Output(result.Stderr)
	s.Finished = time.Now()
	s.DurationMS = result.Duration.Milliseconds()
	s.Lingering = result.Lingering
	s.Exceeded = result.Exceeded
	s.TraceNote = cmp.Or(s.TraceNote, result.TraceRefused)
	if result.Tree != nil {
		s.Trace = contract.TraceProcesses
		s.Ran = res.traced(result.Tree.Processes)
		s.Omitted = result.Tree.Omitted
	}
	res.assemble(s)
}

// Infer returns a shell line that was not run through exec as a step. exitCode is nil if it is not known.
func Infer(env *jobenv.Env, line, output string, exitCode *int) Step {
	step := Step{Argv: []string{"sh", "-c", line}}
	step.Command = line
	step.Stderr = output
	step.ExitCode = ExitUnfinished
	if exitCode != nil {
		step.ExitCode = *exitCode
	}
	res := newResolver(env)
	res.tmp = "" // it ran outside the sandbox
	res.assemble(&step)
	return step
}
