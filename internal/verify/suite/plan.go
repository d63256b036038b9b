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
	earlier begun
	// unconfirmed is set if it has a result that only needs confirming, and repeated if it is being run again for that.
	unconfirmed, repeated bool
	company               company
}

// plan fills in the list of all cases, and returns those of the shard that have to run.
func (r *runner) plan(ctx context.Context, entries []entry, list []listed) (todo []planned, reused int, err error) {
	all := make([]planned, len(entries))
	var skills []string
	outputs := append(r.Files.Paths(), string(r.store), filepath.Dir(r.job.Dir()))
	silent := zerolog.Ctx(ctx).Level(zerolog.Disabled).WithContext(ctx) // a case's warnings are given when it runs
	for i, e := range entries {
		loaded, err := r.units.load(silent, e)
		all[i] = planned{entry: e, listed: &list[i], loaded: loaded, err: err}
		if err == nil && loaded.Source == "" { // a source has no repository in common with the others
			skills = append(skills, loaded.SkillDir)
		}
		if err == nil && loaded.Path != "" {
			outputs = append(outputs, filepath.Dir(recording.PathFor(e.Path)))
		}
	}
	slices.Sort(outputs)
	outputs = disk.Resolved(slices.Compact(outputs))
	r.contents = &contents{
		lister:   &skill.Lister{Alone: r.Verify.Alone, Skip: outputs},
		git:      skill.NewIgnored(disk.Common(skills)),
		outputs:  outputs,
		replay:   r.Verify.Replay,
		policies: r.policies,
	}
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	for i := range all {
		group.Go(func() error { return r.lookUp(ctx, &all[i]) })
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

// lookUp digests a case, and if it is the shard's, sees what the store has for it.
func (r *runner) lookUp(ctx context.Context, p *planned) error {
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
	if err == nil && usable(old.Key, old.Suite) && p.folder.whole(old) {
		p.listed.Cached = r.isFinal(old)
		p.unconfirmed = old.Unconfirmed
	}
	if b := p.folder.begun(); usable(b.Key, b.Suite) {
		p.earlier = b
	}
	return nil
}

// isFinal reports whether a stored result of an unchanged case makes running it again pointless.
func (r *runner) isFinal(old result) bool {
	switch {
	case old.Result.Error != nil, old.Unconfirmed:
		return false
	case old.Suite == r.id(): // the next suite may try the case again, but a resume of this one does not
		return true
	case old.Result.Verdict == contract.VerdictFail:
		return old.Setup == "" || old.Setup == r.setup
	case old.Result.Verdict == contract.VerdictPass && r.Verify.Smoke: // a failed install may have hidden a fault
		return old.Setup == "" || old.Setup == r.setup
	}
	return old.Result.Verdict == contract.VerdictPass
}
