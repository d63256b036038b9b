package recording

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/verify/observe"
)

// schedule has the steps that are still running. At index i are those that must end before step i starts,
// each as a function that waits for it. The last index stands for the end of the recording.
type schedule [][]func() error

// wait waits for all the steps that are due at index i, even if one of them returns an error.
func (s schedule) wait(i int) error {
	var errs []error
	for _, wait := range s[i] {
		errs = append(errs, wait())
	}
	s[i] = nil
	return errors.Join(errs...)
}

// play runs the steps, overlapping them as the agent did. It leaves none running.
func (p *player) play(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	running := make(schedule, len(p.recorded.Steps)+1)
	errs := []error{p.playSteps(ctx, running)}
	cancel() // steps are left running only after an error
	for i := range running {
		errs = append(errs, running.wait(i))
	}
	return errors.Join(errs...)
}

func (p *player) playSteps(ctx context.Context, running schedule) error {
	for i, step := range p.recorded.Steps {
		if err := p.prepare(ctx, running, i, step.Before); err != nil {
			return err
		}
		if err := p.playStep(ctx, running, i); err != nil || p.stale {
			return err
		}
	}
	return p.prepare(ctx, running, len(p.recorded.Steps), p.recorded.After)
}

// prepare brings the job to the state in which step i began.
func (p *player) prepare(ctx context.Context, running schedule, i int, changes Changes) error {
	p.current = i
	if err := running.wait(i); err != nil {
		return err
	}
	if err := p.apply(changes); err != nil {
		return err
	}
	return ctx.Err()
}

// playStep starts step i, and returns when it is time for the next.
func (p *player) playStep(ctx context.Context, running schedule, i int) error {
	steps := p.recorded.Steps
	step := steps[i]
	argv := p.withoutRepairs(step, p.markers.expandArgv(p.secrets.fillScript(rewriteAll(step.Argv, p.adapt))))
	if argv == nil {
		return nil
	}
	p.words.add(strings.Join(argv, " "))
	if p.stage.Status != nil {
		// The recorded command is shown, because the expanded one may hold secrets.
		p.stage.Status(fmt.Sprintf("step %d of %d: %s", i+1, len(steps), shell.Join(step.Argv)))
	}
	next := i + 1
	due := min(next+max(0, step.Overlaps), len(steps))
	running[due] = append(running[due], p.start(ctx, i, argv))
	// Waiting stops a step that the agent stopped, so such a step gets its pause first.
	if due == next && !observe.Ended(step.ExitCode) {
		if err := running.wait(due); err != nil {
			return err
		}
	}
	select {
	case <-time.After(min(time.Duration(step.PauseMS)*time.Millisecond, maxPause)):
	case <-ctx.Done():
	}
	return nil
}

// start starts step i, and returns a function that waits for it and keeps its result.
// If the step did not end by itself in the recording, that function stops it.
func (p *player) start(ctx context.Context, i int, argv []string) (wait func() error) {
	step := p.recorded.Steps[i]
	timeout := cmp.Or(time.Duration(step.TimeoutMS)*time.Millisecond, observe.DefaultTimeout)
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan error, 1)
	var before observe.Snapshot
	if len(step.Made) > 0 || p.stage.Survey {
		before = p.scan()
	}
	call := observe.Call{Argv: argv, Timeout: timeout, Untraced: p.stage.Untraced}
	if p.stage.Adjust != nil {
		call = p.stage.Adjust(call)
	}
	var result observe.Step
	go func() {
		var err error
		result, err = p.stage.Log.Run(ctx, p.stage.Env, call)
		done <- err
	}()
	return func() error {
		defer cancel()
		if observe.Ended(step.ExitCode) {
			cancel()
		}
		err := <-done
		p.results[i] = &result
		if len(step.Names) > 0 {
			p.renames.learnPrinted(step.Names, p.markers.insert(result.Stdout))
		}
		changes := sync.OnceValue(func() Changes { return diff(before, p.scan()) })
		if len(step.Made) > 0 {
			p.renames.learnMade(step.Made, p.markers.insertInPaths(changes().made()), p.words)
		}
		if p.stage.Survey {
			p.authorship.noteStep(p.summarize(result), changes().Unsaved)
		}
		p.checkStale(i)
		return err
	}
}
