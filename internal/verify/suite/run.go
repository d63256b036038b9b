package suite

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/agent/choose"
	"skill-publish-verify/internal/jobenv/index"
	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/secret"
)

// runner takes a shard's cases to their results.
type runner struct {
	Options
	job *flow.Job
	// session is shared by all cases, so that one set of limits covers them.
	session  *agent.Session
	store    store
	settings settings
	contents *contents
	// conditions are those of each result that is made now.
	conditions string
}

// id names the suite's job.
func (r *runner) id() string { return filepath.Base(r.job.Dir()) }

// verifyCases runs those of the shard's cases that have no result, and then writes its manifest.
func verifyCases(ctx context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	o := s.Options
	session, err := choose.Session(job, o.Verify.Agent, new(secret.Keyring))
	if err != nil {
		return nil, err
	}
	m := manifest{Header: disk.Header{Format: formatVersion}, Shard: o.Shard, Cases: make([]listed, len(s.Cases))}
	r := &runner{Options: o, job: job, session: session, store: s.store(job)}
	if err := r.store.create(); err != nil {
		return nil, err
	}
	if err := r.store.reopen(o.Shard); err != nil {
		return nil, err
	}
	if m.Settings, err = settingsOf(ctx, o.Verify, session); err != nil {
		return nil, err
	}
	r.settings = m.Settings
	r.conditions = digest.Of(session.Timeout(), index.Read().Places())
	todo, reused, err := r.plan(ctx, s.Cases, m.Cases)
	if err != nil {
		return nil, err
	}
	runnable := len(slices.DeleteFunc(slices.Clone(todo), func(p planned) bool { return p.err != nil || p.unconfirmed }))
	if runnable > 0 {
		session.Announce(ctx, fmt.Sprintf("%d to verify, %d cached: up to %d calls", runnable, reused, 2*runnable))
	}
	progress := &tracker{progress: job.Progress(), reused: reused, total: reused + len(todo)}
	if err := r.runAll(ctx, todo, r.companyOf(runnable), progress); err != nil {
		return nil, err
	}
	if err := r.confirmAll(ctx, todo, progress); err != nil {
		return nil, err
	}
	if use := session.Use(); session.Driven() {
		m.Agent = &use
	}
	m.Finished = time.Now().UnixMilli()
	return nil, disk.WriteJSON(r.store.manifestPath(o.Shard), m)
}

// runAll runs cases side by side. After an error that all would meet it starts no more, but lets the running ones end.
func (r *runner) runAll(ctx context.Context, todo []planned, c company, progress *tracker) error {
	var halted atomic.Bool
	var group errgroup.Group
	group.SetLimit(r.session.Concurrency())
	for i, p := range todo {
		if p.unconfirmed {
			continue
		}
		p.company = c
		group.Go(func() error {
			if halted.Load() || ctx.Err() != nil {
				return ctx.Err()
			}
			progress.begin(p.Name)
			saved, err := r.run(ctx, p)
			progress.end(p.Name, saved.verdict())
			todo[i].unconfirmed = saved.Unconfirmed
			if err != nil {
				halted.Store(true)
			}
			return err
		})
	}
	return group.Wait()
}

// confirmAll settles the unconfirmed results, one at a time.
func (r *runner) confirmAll(ctx context.Context, todo []planned, progress *tracker) error {
	for _, p := range todo {
		if !p.unconfirmed {
			continue
		}
		progress.begin(p.Name)
		saved, err := r.confirm(ctx, p)
		progress.end(p.Name, saved.verdict())
		if err != nil {
			return err
		}
	}
	return nil
}
