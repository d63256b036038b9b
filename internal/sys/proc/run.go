// Package proc is the one way to run a child process: with no terminal to
// read from, a deadline, a process group of its own, bounded output and, if asked, a sandbox.
package proc

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/trace"
)

// Statuses of a command that did not end by itself, as timeout(1) and shells give them.
const (
	ExitTimeout   = 124
	ExitCannotRun = 126
	ExitNotFound  = 127
)

// CouldNotRun reports whether a status is a shell's for a command that it could not find or start.
func CouldNotRun(status int) bool { return status == ExitCannotRun || status == ExitNotFound }

// killGrace is how long a command has between SIGTERM and SIGKILL.
const killGrace = time.Second

// Command describes a process to run.
type Command struct {
	// Argv[0] is a path, unless Search is set.
	Argv []string
	// Search finds the program as a shell would, on the PATH in Env. One that
	// cannot be run is then a Result with a shell's status, and no error.
	Search bool
	Dir    string
	// Env is the whole environment; nothing is inherited.
	Env []string
	// Stdin is all that the command can read; by default it has nothing.
	Stdin string
	// OpenStdin leaves the command waiting for more, as a pipe that nobody closes does.
	OpenStdin bool
	// Timeout of zero leaves the deadline to the context.
	Timeout time.Duration
	// Stdout and Stderr, if set, get all output as it comes. When one refuses a
	// write, the command finds that stream closed, as it would in a pipeline.
	Stdout, Stderr io.Writer
	// Ledger, if set, remembers the process group so that a later run can end it.
	Ledger Ledger
	// Linger lets background processes outlive the call, until Ledger.Reap, unless it is sealed.
	Linger bool
	// Tethered ends the whole group if this process is killed, for a command that would go on spending money.
	// A command without a Ledger is tethered unasked, since no later run could find it.
	Tethered bool
	// SelfEnding spares a command that unasked tether, which costs a process: all that it starts ends by itself.
	SelfEnding bool
	Sandbox    Sandbox
	// Trace asks for Result.Tree. Where tracing is refused, the command runs without it.
	Trace bool
}

// Result is how a command ended.
type Result struct {
	// ExitCode follows the shell: 128+n for signal n. It is ExitTimeout if TimedOut.
	ExitCode       int
	TimedOut       bool
	Stdout, Stderr Output
	Duration       time.Duration
	// Exceeded is the limit for which a sealed command was stopped, such as "512 processes". It is then TimedOut.
	Exceeded string
	// Lingering is set if the command left processes in the background.
	Lingering bool
	// Tree is nil unless the command was traced. If that was asked for, TraceRefused then says why it was not.
	Tree         *trace.Tree
	TraceRefused string
}

// Run runs c to its end. A command that fails is a Result; an error means that
// it could not be started, or that ctx ended and the command was killed.
func Run(ctx context.Context, c Command) (Result, error) {
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	c.Linger = c.Linger && !c.Sandbox.Sealed
	stdout, err := newStream(c.Stdout)
	if err != nil {
		return Result{}, err
	}
	stderr, err := newStream(c.Stderr)
	if err != nil {
		stdout.finish(false)
		return Result{}, err
	}
	result, err := c.supervise(ctx, stdout, stderr)
	result.Stdout = stdout.finish(c.Linger)
	result.Stderr = stderr.finish(c.Linger)
	if err == nil {
		err = c.checkBwrap(&result)
	}
	return result, err
}

func (c Command) supervise(ctx context.Context, stdout, stderr *stream) (Result, error) {
	tag := c.Ledger.newTag()
	var stdin io.Reader
	if c.Stdin != "" || c.OpenStdin {
		// With a pipe of its own making, cmd.Wait would wait for every process that inherits it.
		r, w, err := os.Pipe()
		if err != nil {
			return Result{}, err
		}
		defer r.Close()
		defer w.Close()
		stdin = r
		go func() {
			_, _ = io.WriteString(w, c.Stdin) // a command need not read it all
			if !c.OpenStdin {
				_ = w.Close()
			}
		}()
	}
	began := time.Now()
	argv := slices.Concat(c.wrapper(), c.Argv)
	child, err := c.start(func() *exec.Cmd {
		return &exec.Cmd{
			Path:        argv[0],
			Args:        argv,
			Dir:         c.Dir,
			Env:         append(slices.Clip(c.Env), tag),
			Stdin:       stdin,
			Stdout:      stdout.w,
			Stderr:      stderr.w,
			SysProcAttr: processAttributes(),
		}
	})
	if err != nil {
		return Result{}, err
	}
	group := child.pid
	c.Ledger.add(group)
	// A PID namespace ends with its first process, and that with this one.
	mayStray := c.Sandbox.Sealed && c.Sandbox.Kind != SandboxBwrap
	if c.Tethered || mayStray || c.Ledger == "" && !c.SelfEnding {
		release := tether(group)
		defer release()
	}

	var deadline <-chan time.Time
	if c.Timeout > 0 {
		deadline = time.After(c.Timeout)
	}
	var result Result
	select {
	case <-child.done:
		result.ExitCode = child.exitCode
		err = child.err
		if c.Linger {
			result.Lingering = syscall.Kill(-group, 0) == nil
		} else {
			_ = syscall.Kill(-group, syscall.SIGKILL)
		}
		if mayStray {
			killTagged(tag)
		}
	case result.Exceeded = <-c.watch(group, child.done):
		_ = syscall.Kill(-group, syscall.SIGKILL) // a flood gets no time to tidy up
		terminate(group, tag, child.done)
		result.ExitCode = ExitTimeout
		result.TimedOut = true
	case <-deadline:
		terminate(group, tag, child.done)
		result.ExitCode = ExitTimeout
		result.TimedOut = true
	case <-ctx.Done():
		terminate(group, tag, child.done)
		result.ExitCode = child.exitCode
		err = ctx.Err()
	}
	if !result.Lingering {
		c.Ledger.remove(group)
	}
	result.Tree = child.tree
	result.TraceRefused = child.traceRefused
	result.Duration = time.Since(began)
	return result, err
}

// terminate ends a command with all that it started, and waits until done is closed.
func terminate(group int, tag string, done <-chan struct{}) {
	_ = syscall.Kill(-group, syscall.SIGTERM)
	select {
	case <-done:
	case <-time.After(killGrace):
	}
	_ = syscall.Kill(-group, syscall.SIGKILL)
	<-done
	killTagged(tag)
}

// Check is Run for a helper program whose failure is an error.
func Check(ctx context.Context, c Command) (Result, error) {
	result, err := Run(ctx, c)
	switch {
	case err != nil:
		return result, err
	case result.TimedOut:
		return result, fmt.Errorf("%s did not finish within %s", c.Argv[0], c.Timeout)
	case result.ExitCode != 0:
		reason := excerpt.LastLines(result.Stderr.String(), 3)
		return result, fmt.Errorf("%s exited with %d: %s", c.Argv[0], result.ExitCode, reason)
	}
	return result, nil
}
