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
	"skill-publish-verify/internal/policy"
	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/secret"
	"skill-publish-verify/internal/verify/casefile"
)

// units are what a suite is made of: cases, or skills.
type units interface {
	// load returns an entry as a case. That of a skill has no Path.
	load(ctx context.Context, e entry) (casefile.Case, error)
	// run takes one to its result, and stores that. An error is one that stops the suite.
	run(ctx context.Context, p planned) (result, error)
}

// runner takes a shard's cases to their results.
type runner struct {
	Options
	job   *flow.Job
	units units
	// session is shared by all cases, so that one set of limits covers them.
	session  *agent.Session
	store    store
	settings settings
	contents *contents
	policies *policy.Finder
	// setup is the Setup of each result that is made now.
	setup string
}

// id names the suite's job.
func (r *runner) id() string { return filepath.Base(r.job.Dir()) }

// newRunner returns one that still lacks its units.
func newRunner(ctx context.Context, job *flow.Job, s *state) (*runner, error) {
	session, err := choose.Session(job, s.Options.Verify.Agent, new(secret.Keyring))
	if err != nil {
		return nil, err
	}
	r := &runner{Options: s.Options, job: job, session: session, store: s.store(job)}
	r.policies = policy.NewFinder(r.Policy)
	if err := r.store.create(); err != nil {
		return nil, err
	}
	if err := r.store.reopen(r.Shard); err != nil {
		return nil, err
	}
	r.setup = digest.Of(session.Timeout(), index.Read().Places())
	r.settings, err = settingsOf(ctx, r.Verify, session)
	return r, err
}

// runShard runs those of the shard's cases that have no result, and then writes its manifest.
func (r *runner) runShard(ctx context.Context, s *state) error {
	m := manifest{Shard: r.Shard, Settings: r.settings, Cases: make([]listed, len(s.Cases)), Notes: s.Notes}
	m.Format = formatVersion
	m.WithoutCase = s.WithoutCase
	todo, reused, err := r.plan(ctx, s.Cases, m.Cases)
	if err != nil {
		return err
	}
	runnable := len(slices.DeleteFunc(slices.Clone(todo), func(p planned) bool { return p.err != nil || p.unconfirmed }))
	if runnable > 0 {
		r.session.Announce(ctx, fmt.Sprintf("%d to verify, %d cached: up to %d calls", runnable, reused, 2*runnable))
	}
	progress := &tracker{progress: r.job.Progress(), reused: reused, total: reused + len(todo)}
	if err := r.runAll(ctx, todo, r.companyOf(runnable), progress); err != nil {
		return err
	}
	if err := r.confirmAll(ctx, todo, progress); err != nil {
		return err
	}
	if use := r.session.Use(); r.session.Driven() {
		m.Agent = &use
	}
	m.Finished = time.Now().UnixMilli()
	return disk.WriteJSON(r.store.manifestPath(r.Shard), m)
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
			saved, err := r.units.run(ctx, p)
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
