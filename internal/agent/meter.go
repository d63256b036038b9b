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

// meter decides when a call may start, and adds up what calls took. Failed
// ones count too, and so do those of earlier runs of the job.
type meter struct {
	limits
	// log has a line for each call.
	log string

	mu      sync.Mutex
	changed *sync.Cond
	used    contract.Usage
	dearest float64
	running int
	// notBefore holds all calls back after one has met a rate limit.
	notBefore time.Time
	halt      error
}

func newMeter(log string, l limits) *meter {
	m := &meter{limits: l, log: log}
	m.changed = sync.NewCond(&m.mu)
	data, _ := os.ReadFile(log)
	for line := range bytes.Lines(data) {
		var u contract.Usage
		if json.Unmarshal(line, &u) == nil { // a kill may have cut the last line short
			m.used.Add(u)
			m.dearest = max(m.dearest, u.CostUSD)
		}
	}
	return m
}

// admit waits for a call's turn. Running calls are reckoned at their whole
// budget, so that together they pass the cap by no more than one call can.
func (m *meter) admit(ctx context.Context) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	for {
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case m.halt != nil:
			return m.halt
		case m.running >= m.concurrency, m.running > 0 && m.capped(float64(m.running)*m.reserve()):
			m.changed.Wait() // a running call ends with ctx, and so wakes this one
		case m.capped(0):
			m.halt = fail(refused, "$%.2f has been spent, and --max-cost is $%g; resume with a higher --max-cost", m.used.CostUSD, m.maxCost)
		case time.Now().Before(m.notBefore):
			pause := time.After(time.Until(m.notBefore))
			m.mu.Unlock()
			select {
			case <-pause:
			case <-ctx.Done():
			}
			m.mu.Lock()
		default:
			m.running++
			return nil
		}
	}
}

// reserve is what a running call may cost. With no budget, it is the most that one has cost, and until that is known, everything.
func (m *meter) reserve() float64 {
	if m.used.Calls == 0 {
		return cmp.Or(m.budget, m.maxCost)
	}
	return cmp.Or(m.budget, m.dearest)
}

func (m *meter) capped(reserved float64) bool {
	return m.maxCost > 0 && m.used.CostUSD+reserved >= m.maxCost
}

// release ends a call's turn.
func (m *meter) release(u contract.Usage) error {
	err := m.add(u)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.running--
	m.changed.Broadcast()
	return err
}

func (m *meter) add(u contract.Usage) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.dearest = max(m.dearest, u.CostUSD)
	if m.used.Add(u); u.Calls == 0 {
		return nil
	}
	f, err := os.OpenFile(m.log, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(contract.Encode(f, u), f.Close())
}

// pause keeps calls from starting for a while.
func (m *meter) pause(d time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if until := time.Now().Add(d); until.After(m.notBefore) {
		m.notBefore = until
	}
}

// stop keeps calls from starting for good. Those that are running are paid for, and may finish.
func (m *meter) stop(reason error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.halt == nil {
		m.halt = reason
	}
	m.changed.Broadcast()
}

func (m *meter) total() contract.Usage {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.used
}

// halted reports whether err is the one that calls were stopped with.
func (m *meter) halted(err error) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.halt != nil && errors.Is(err, m.halt)
}
