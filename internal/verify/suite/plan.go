package suite

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/rs/zerolog"
	"golang.org/x/sync/errgroup"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/verify/casefile"
	"skill-publish-verify/internal/verify/recording"
)

// planned is a case with what is known of it before it runs.
type planned struct {
	entry
	listed *listed
	loaded casefile.Case
	folder folder
	// err is why it cannot be run.
	err error
	// earlier is the job that a stopped run left of it.
	earlier string
}

// plan fills in the list of all cases, and returns those of the shard that have to run.
func (r *runner) plan(ctx context.Context, entries []entry, list []listed) (todo []planned, reused int, err error) {
	all := make([]planned, len(entries))
	var skills []string
	outputs := append(r.Files.Paths(), string(r.store), filepath.Dir(r.job.Dir()))
	for i, e := range entries {
		all[i] = planned{entry: e, listed: &list[i]}
		// A case's warnings are given when it runs.
		if all[i].loaded, all[i].err = casefile.Load(zerolog.Ctx(ctx).Level(zerolog.Disabled).WithContext(ctx), e.Path); all[i].err == nil {
			skills, outputs = append(skills, all[i].loaded.SkillDir), append(outputs, filepath.Dir(recording.PathFor(e.Path)))
		}
	}
	slices.Sort(outputs)
	r.contents = &contents{git: skill.NewIgnored(disk.Common(skills)), outputs: disk.Resolved(slices.Compact(outputs)), replay: r.Verify.Replay}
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
	p.folder = r.store.folder(p.ID, r.settings)
	old, err := p.folder.load()
	if errors.Is(err, disk.ErrNewer) {
		return err
	}
	usable := func(key, suite string) bool {
		return p.err == nil && key == p.listed.Key && (!r.Fresh || suite == r.id())
	}
	// Any other case is tried again by the next suite, but not by a resume of this one.
	stands := old.Result.Verdict == contract.VerdictPass || old.Result.Verdict == contract.VerdictFail && cmp.Or(old.Conditions, r.conditions) == r.conditions
	if err == nil && usable(old.Key, old.Suite) && old.Result.Error == nil && (stands || old.Suite == r.id()) {
		p.listed.Cached = p.folder.whole()
	}
	if b := p.folder.begun(); usable(b.Key, b.Suite) {
		p.earlier = b.WorkDir
	}
	return nil
}
