package agent

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"sync"
	"time"

	"skill-publish-verify/contract"
)

// limiter decides when a call may start, and adds up what calls took. Failed
// ones count too, and so do those of earlier runs of the job.
type limiter struct {
	limits
	// log has a line for each call.
	log string

	mu          sync.Mutex
	changed     *sync.Cond
	used        contract.Usage
	highestCost float64
	running     int
	// notBefore holds all calls back after one has met a rate limit.
	notBefore time.Time
	// stopped is the reason why no more calls may start.
	stopped error
}

func newLimiter(log string, bounds limits) *limiter {
	l := &limiter{limits: bounds, log: log}
	l.changed = sync.NewCond(&l.mu)
	data, _ := os.ReadFile(log)
	for line := range bytes.Lines(data) {
		var u contract.Usage
		if json.Unmarshal(line, &u) == nil { // a kill may have cut the last line short
			l.used.Add(u)
			l.highestCost = max(l.highestCost, u.CostUSD)
		}
	}
	return l
}

// acquire waits for a call's turn. Running calls are reckoned at their whole
// budget, so that together they pass the cap by no more than one call can.
func (l *limiter) acquire(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for {
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case l.stopped != nil:
			return l.stopped
		case l.running >= l.concurrency, l.running > 0 && l.capped(float64(l.running)*l.reserve()):
			l.changed.Wait() // a running call ends with ctx, and so wakes this one
		case l.capped(0):
			l.stopped = Failf(Refused, "$%.2f has been spent, and --max-cost is $%g; resume with a higher --max-cost",
				l.used.CostUSD, l.maxCost)
		case time.Now().Before(l.notBefore):
			pause := time.After(time.Until(l.notBefore))
			l.mu.Unlock()
			select {
			case <-pause:
			case <-ctx.Done():
			}
			l.mu.Lock()
		default:
			l.running++
			return nil
		}
	}
}

// reserve is what a running call may cost. With no budget, that is the
// highest cost of a call so far, or the whole cap before any call has ended.
func (l *limiter) reserve() float64 {
	if l.used.Calls == 0 {
		return cmp.Or(l.budget, l.maxCost)
	}
	return cmp.Or(l.budget, l.highestCost)
}

func (l *limiter) capped(reserved float64) bool {
	return l.maxCost > 0 && l.used.CostUSD+reserved >= l.maxCost
}

// release ends a call's turn.
func (l *limiter) release() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.running--
	l.changed.Broadcast()
}

func (l *limiter) add(u contract.Usage) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.highestCost = max(l.highestCost, u.CostUSD)
	l.used.Add(u)
	if u.Calls == 0 {
		return nil
	}
	f, err := os.OpenFile(l.log, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	err = contract.Encode(f, u)
	return errors.Join(err, f.Close())
}

// pause keeps calls from starting for a while.
func (l *limiter) pause(d time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if until := time.Now().Add(d); until.After(l.notBefore) {
		l.notBefore = until
	}
}

// stop keeps calls from starting for good. Those that are running are paid for, and may finish.
func (l *limiter) stop(reason error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.stopped == nil {
		l.stopped = reason
	}
	l.changed.Broadcast()
}

func (l *limiter) total() contract.Usage {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.used
}

// stoppedBy reports whether err is the one that calls were stopped with.
func (l *limiter) stoppedBy(err error) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.stopped != nil && errors.Is(err, l.stopped)
}
