package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"
	"golang.org/x/sync/errgroup"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/casefile"
	"skill-publish-verify/internal/digest"
	"skill-publish-verify/internal/disk"
	"skill-publish-verify/internal/dossier"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/stored"
	"skill-publish-verify/internal/verdict"
	"skill-publish-verify/nodes"
)

// runner takes a shard's cases to their results.
type runner struct {
	Options
	job      *flow.Job
	store    store
	settings string
	contents *contents
}

// planned is a case with what is known of it before it runs.
type planned struct {
	entry
	listed *listed
	loaded casefile.Case
	// err is why it cannot be run.
	err error
	// earlier is the job that a stopped run left of it.
	earlier string
}

// verifyCases runs those of the shard's cases that have no result, and then writes its manifest.
func verifyCases(ctx context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	o := s.Options
	session, err := agent.Open(ctx, job, o.Verify.Agent)
	if err != nil {
		return nil, err
	}
	m := manifest{Header: stored.Header{Format: formatVersion}, Shard: o.Shard, Cases: make([]listed, len(s.Cases))}
	r := &runner{Options: o, job: job, store: s.store(job)}
	if err := cmp.Or(r.store.create(), r.store.reopen(o.Shard)); err != nil {
		return nil, err
	}
	if m.Settings, err = settingsOf(ctx, o.Verify, session); err != nil {
		return nil, err
	}
	r.settings = digest.Of(m.Settings)
	todo, reused, err := r.plan(ctx, s.Cases, m.Cases)
	if err != nil {
		return nil, err
	}
	runnable := len(slices.DeleteFunc(slices.Clone(todo), func(p planned) bool { return p.err != nil }))
	if runnable > 0 {
		session.Announce(ctx, fmt.Sprintf("%d to verify, %d cached: %d calls", runnable, reused, 2*runnable))
	}
	if err := r.runAll(agent.Share(ctx, session), todo, reused, session.Concurrency()); err != nil {
		return nil, err
	}
	if use := session.Use(); session.Driven() {
		m.Agent = &use
	}
	m.Finished = time.Now().UnixMilli()
	return nil, disk.WriteJSON(r.store.manifestPath(o.Shard), m)
}

// plan fills in the list of all cases, and returns those of the shard that have to run.
func (r *runner) plan(ctx context.Context, entries []entry, list []listed) (todo []planned, reused int, err error) {
	all := make([]planned, len(entries))
	var skills []string
	for i, e := range entries {
		all[i] = planned{entry: e, listed: &list[i]}
		// A case's warnings are given when it runs.
		if all[i].loaded, all[i].err = casefile.Load(zerolog.Ctx(ctx).Level(zerolog.Disabled).WithContext(ctx), e.Path); all[i].err == nil {
			skills = append(skills, all[i].loaded.SkillDir)
		}
	}
	r.contents = &contents{
		git:     skill.NewIgnored(disk.Common(skills)),
		outputs: disk.Resolved(append(r.Files.Paths(), string(r.store), filepath.Dir(r.job.Dir()))),
	}
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	for i := range all {
		group.Go(func() error { return r.look(ctx, &all[i]) })
	}
	if err := cmp.Or(group.Wait(), ctx.Err()); err != nil {
		return nil, 0, err
	}
	for _, p := range all {
		if p.listed.Cached {
			reused++
		} else if r.Shard.has(p.ID) {
			todo = append(todo, p)
		}
	}
	return todo, reused, nil
}

// look digests a case, and if it is the shard's, sees what the store has for it.
func (r *runner) look(ctx context.Context, p *planned) error {
	*p.listed = listed{ID: p.ID, Name: p.Name}
	if p.err == nil {
		p.listed.Content, p.err = r.contents.of(ctx, p.loaded, false)
	}
	if !r.Shard.has(p.ID) {
		return nil
	}
	p.listed.Key = key(p.loaded, p.listed.Content, r.settings)
	old, err := r.store.load(p.ID)
	if errors.Is(err, stored.ErrNewer) {
		return err
	}
	ours := old.Suite == filepath.Base(r.job.Dir())
	switch was := old.Result.Verdict; {
	case err != nil, p.err != nil, old.Key != p.listed.Key, r.Fresh && !ours:
	case was == "" || old.Result.Error != nil:
		p.earlier = old.Result.WorkDir
	case was != contract.VerdictInconclusive || ours:
		p.listed.Cached = r.store.whole(p.ID)
	}
	return nil
}

// runAll runs cases side by side. After an error that all would meet it starts no more, but lets the running ones end.
func (r *runner) runAll(ctx context.Context, todo []planned, reused, concurrency int) error {
	progress := &tracker{log: zerolog.Ctx(ctx), reused: reused, total: reused + len(todo)}
	var halted atomic.Bool
	var group errgroup.Group
	group.SetLimit(concurrency)
	for _, p := range todo {
		group.Go(func() error {
			if halted.Load() || ctx.Err() != nil {
				return ctx.Err()
			}
			progress.begin(p.Name)
			v, err := r.run(ctx, p)
			if progress.end(p.Name, v); err != nil {
				halted.Store(true)
			}
			return err
		})
	}
	return group.Wait()
}

// run verifies one case and stores what came of it. An error is one that stops the suite.
func (r *runner) run(ctx context.Context, p planned) (contract.Verdict, error) {
	// A case's own stages are of no interest here, and its warnings need its name.
	ctx = zerolog.Ctx(ctx).Level(zerolog.WarnLevel).With().Str("case", p.Name).Logger().WithContext(ctx)
	began := time.Now()
	res := result{Suite: filepath.Base(r.job.Dir()), Result: contract.CaseResult{Case: p.Name}}
	job, err := r.open(ctx, p, &res)
	var d *report.Dossier
	if err == nil {
		defer job.Close()
		d, err = r.verify(ctx, job, p, &res)
	}
	if stop := cmp.Or(ctx.Err(), agent.Halt(err)); err != nil && stop != nil {
		return "", stop
	}
	if disk.Full(err) {
		return "", err
	}
	if err != nil {
		failure := contract.AsError(err)
		res.Result.Verdict, res.Result.Reason, res.Result.Error = contract.VerdictInconclusive, failure.Message, failure
	}
	res.Key, res.Content, res.Result.DurationMS = p.listed.Key, p.listed.Content, time.Since(began).Milliseconds()
	if err := r.store.save(p.ID, res, d); err != nil || job == nil {
		return res.Result.Verdict, err
	}
	return res.Result.Verdict, job.Finish()
}

// open returns the case's job: the one that a stopped run left, whose paid calls need no repeating, or a new one.
func (r *runner) open(ctx context.Context, p planned, res *result) (*flow.Job, error) {
	if p.err != nil {
		return nil, p.err
	}
	res.Result.Skill = filepath.Base(p.loaded.SkillDir)
	// The skill may have been edited since the suite began.
	content, err := r.contents.of(ctx, p.loaded, true)
	if err != nil {
		return nil, err
	}
	if p.earlier != "" && content == p.listed.Content {
		if job, err := flow.Open(ctx, p.earlier); err == nil {
			return job, nil
		}
	}
	p.listed.Content, p.listed.Key = content, key(p.loaded, content, r.settings)
	options := r.Verify
	options.Ignore = slices.DeleteFunc(slices.Clone(options.Ignore), unknownKind) // which has been warned of once
	return nodes.Start(ctx, filepath.Dir(r.job.Dir()), p.Path, options)
}

func (r *runner) verify(ctx context.Context, job *flow.Job, p planned, res *result) (*report.Dossier, error) {
	res.Key, res.Result.WorkDir = p.listed.Key, job.Dir()
	err := r.store.save(p.ID, *res, nil)
	if err == nil && r.job.Kept() {
		err = job.Keep()
	}
	if err != nil {
		return nil, err
	}
	outcome, _, err := nodes.Run(ctx, job)
	if r.Verify.Record { // the recording is part of the key, and may have been made though the report was not
		p.listed.Key = key(p.loaded, p.listed.Content, r.settings)
		res.Key = p.listed.Key
		if saveErr := r.store.save(p.ID, *res, nil); saveErr != nil {
			return nil, saveErr
		}
	}
	if outcome == nil {
		return nil, err
	}
	d, err := dossier.Load(outcome)
	if err != nil {
		return nil, err
	}
	res.Result = dossier.Summary(p.Name, d, outcome)
	return d, nil
}

func unknownKind(pattern string) bool { return len(verdict.CheckIgnore([]string{pattern})) > 0 }
