package batch

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/sys/tty"

	"golang.org/x/sync/errgroup"
)

// unitsPerCall is how many units are under way for each call that may run, so that a call is always ready.
const unitsPerCall = 4

// Unit is one piece of a node's work, as its progress counts them. Calls are made through one.
type Unit struct {
	batch *Batch
	// calledAgent stays false if earlier runs had made all its calls.
	calledAgent atomic.Bool
}

// Each does n units of work side by side, and reports their progress. One that is
// waiting holds no other up, and the result is then agent.ErrWaiting. After any
// other error no more calls start, but those that are running may finish.
func (b *Batch) Each(n int, work func(u *Unit, i int) error) error {
	var mu sync.Mutex
	var done, reused int
	b.job.Progress().Count(done, reused, n)
	return b.parallel(n, func(i int) error {
		u := &Unit{batch: b}
		if err := work(u, i); err != nil {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		done++
		if !u.calledAgent.Load() {
			reused++
		}
		b.job.Progress().Count(done, reused, n)
		return nil
	})
}

// Parallel does n parts of a unit side by side. It ends as Batch.Each does.
func (u *Unit) Parallel(n int, work func(i int) error) error { return u.batch.parallel(n, work) }

func (b *Batch) parallel(n int, work func(i int) error) error {
	var mu sync.Mutex
	var waiting, failed error
	var group errgroup.Group
	group.SetLimit(unitsPerCall * b.Concurrency())
	for i := range n {
		group.Go(func() error {
			err := catchPanic(func() error { return work(i) })
			mu.Lock()
			defer mu.Unlock()
			switch {
			case errors.Is(err, agent.ErrWaiting):
				waiting = err
			case err != nil && failed == nil:
				failed = err
				b.Stop(err)
			}
			return nil
		})
	}
	_ = group.Wait() // the errors are in failed and waiting
	return cmp.Or(failed, waiting)
}

// catchPanic turns a panic into an error, as the runner does for a node: in a goroutine it would end the program.
func catchPanic(work func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("this is a bug; please report it: %v%w", r, tty.LinesOf(string(debug.Stack())))
		}
	}()
	return work()
}
