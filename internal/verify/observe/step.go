// Package observe runs a command in a job, and logs what it was seen to do. It judges nothing.
package observe

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/sys/shell"
)

// ExitUnfinished is the exit code of a step whose end was not seen.
const ExitUnfinished = -1

// DefaultTimeout is how long a step may take unless its caller says otherwise.
const DefaultTimeout = 600 * time.Second

const (
	exitBrokenPipe = 141
	exitTerminated = 143
)

// Step is an observed command.
type Step struct {
	contract.ObservedStep
	ID      string        `json:"id"`
	Argv    []string      `json:"argv"`
	Started time.Time     `json:"started"`
	Timeout time.Duration `json:"timeout_ns"`
	// Unset are the case's variables that the caller did not have.
	Unset []string `json:"unset,omitempty"`
	// Lingering is set if it left processes in the background.
	Lingering bool `json:"lingering,omitempty"`

	// Trace is "" for a step that an earlier release observed. TraceNote says why it is not TraceProcesses.
	Trace     contract.Trace `json:"trace,omitempty"`
	TraceNote string         `json:"trace_note,omitempty"`
	// Ran has what ran, parents before their children. Log.Steps and Log.Run fill it in for every step,
	// from the best that there is: the trace, the interpreters' reports, or the command line.
	Ran []Process `json:"ran,omitempty"`
	// Omitted counts the processes that Ran leaves out.
	Omitted int `json:"omitted,omitempty"`
}

// Output returns all that the step printed.
func (s Step) Output() string { return s.Stdout + "\n" + s.Stderr }

// Stopped reports whether someone ended the step, or stopped reading from it,
// so that its status says nothing about the command.
func (s Step) Stopped() bool { return Ended(s.ExitCode) || s.ExitCode == exitBrokenPipe }

// Ended reports whether an exit code is that of a step that did not end by itself, as a server does not.
func Ended(exitCode int) bool { return exitCode == ExitUnfinished || exitCode == exitTerminated }

// Call is a command to observe.
type Call struct {
	// ID names the step; by default it gets a new one.
	ID             string
	Argv           []string
	Timeout        time.Duration
	Stdout, Stderr io.Writer
	// Untraced does without a trace of processes.
	Untraced bool
}

// NewID returns a name for a step that sorts after those of earlier steps.
func NewID() string { return fmt.Sprintf("%d-%d", time.Now().UnixNano(), os.Getpid()) }

// Log is a directory of steps. Each has a file of its own, so calls can overlap
// with no lock. A file has a line of JSON from the step's start, so that it is
// known even if its exec is killed, and another from its end. Nothing is synced
// or renamed, which would cost each command more than all the rest of exec.
type Log string

// Run runs a call in env and logs it. The error is about the observing; what
// the command did is in the step.
func (l Log) Run(ctx context.Context, env *jobenv.Env, call Call) (Step, error) {
	secrets := env.Redactor()
	step := Step{ID: cmp.Or(call.ID, NewID()), Started: time.Now(), Timeout: call.Timeout, Unset: env.Unset()}
	for _, arg := range call.Argv {
		step.Argv = append(step.Argv, secrets.Replace(arg))
	}
	step.Command, step.ExitCode = shell.Join(step.Argv), ExitUnfinished
	file, err := os.OpenFile(filepath.Join(string(l), step.ID+".jsonl"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		defer file.Close()
		err = contract.Encode(file, step)
	}
	if err != nil {
		return step, fmt.Errorf("cannot log the command, so it was not run: %w", err)
	}

	c := env.Command(call.Argv...)
	c.Timeout, c.Stdout, c.Stderr, c.Linger = call.Timeout, call.Stdout, call.Stderr, true
	result, err := proc.Run(ctx, c)
	if err != nil && ctx.Err() == nil {
		return step, errors.Join(err, os.Remove(file.Name()))
	}
	if step.ExitCode = result.ExitCode; err != nil {
		step.ExitCode = exitTerminated
	}
	step.Stdout, step.Stderr = secrets.Output(result.Stdout), secrets.Output(result.Stderr)
	step.DurationMS, step.Lingering = result.Duration.Milliseconds(), result.Lingering
	if err := contract.Encode(file, step); err != nil {
		return step, fmt.Errorf("the command exited with %d, but that could not be logged: %w", step.ExitCode, err)
	}
	return step, nil
}

// Steps returns the steps in the order that they started.
func (l Log) Steps() ([]Step, error) {
	entries, err := os.ReadDir(string(l))
	var steps []Step
	for _, entry := range entries {
		data, _ := os.ReadFile(filepath.Join(string(l), entry.Name()))
		// A line that is being written, or that a kill cut short, does not parse.
		for _, line := range slices.Backward(bytes.Split(data, []byte("\n"))) {
			var step Step
			if json.Unmarshal(line, &step) == nil {
				steps = append(steps, step)
				break
			}
		}
	}
	return steps, err
}
