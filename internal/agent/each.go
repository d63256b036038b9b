package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/rs/zerolog"
	"golang.org/x/sync/errgroup"
)

// unitsPerCall is how many units of work are under way for each call that may run. With more than one, a call is always ready.
const unitsPerCall = 4

type freshKey struct{}

// markFresh notes that the unit of work in ctx was not done by an earlier run.
func markFresh(ctx context.Context) {
	if fresh, ok := ctx.Value(freshKey{}).(*atomic.Bool); ok {
		fresh.Store(true)
	}
}

// Each does n units of work side by side. One that is waiting holds no other up,
// and the result is then ErrWaiting. After any other error no more calls start,
// but those that are running may finish. The outermost Each logs its progress.
func (d *Desk) Each(ctx context.Context, n int, work func(ctx context.Context, i int) error) error {
	nested := ctx.Value(freshKey{}) != nil
	var mu sync.Mutex
	var outcome error
	var done, reused int
	show := func() {
		if !nested {
			zerolog.Ctx(ctx).Debug().Int("done", done).Int("reused", reused).Int("total", n).Send()
		}
	}
	show()
	var group errgroup.Group
	group.SetLimit(unitsPerCall * d.Concurrency())
	for i := range n {
		group.Go(func() error {
			unit, fresh := ctx, new(atomic.Bool)
			if !nested {
				unit = context.WithValue(ctx, freshKey{}, fresh)
			}
			err := guarded(func() error { return work(unit, i) })
			mu.Lock()
			defer mu.Unlock()
			switch {
			case err == nil:
				if done++; !fresh.Load() {
					reused++
				}
				show()
			case errors.Is(err, ErrWaiting):
				outcome = cmp.Or(outcome, err)
			case outcome == nil || errors.Is(outcome, ErrWaiting):
				outcome = err
				d.meter.stop(err)
			}
			return nil
		})
	}
	_ = group.Wait() // errors are in outcome
	return outcome
}

// guarded turns a panic into an error, as the runner does for a node: in a goroutine it would end the program.
func guarded(work func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("this is a bug; please report it: %v\n%s", r, debug.Stack())
		}
	}()
	return work()
}
