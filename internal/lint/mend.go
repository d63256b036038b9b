package lint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lint/draft"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/edit"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/git"
)

// FixMode says what becomes of the edits that findings carry.
type FixMode int

// Modes.
const (
	NoFix FixMode = iota
	// WriteFixes makes the edits, and then checks what is left.
	WriteFixes
	// ShowFixes puts them in the result as a patch.
	ShowFixes
)

// maxPasses is far above what any skill needs. Each pass ends a fault, or has its fix given up.
const maxPasses = 100

// plan is the outcome of fixing in a draft, pass after pass, until no fix is left.
type plan struct {
	draft *draft.Draft
	fixed []contract.Fixed
	notes []string
}

// attempt is a fault of the skill in dir.
type attempt struct {
	dir string
	fault
}

// mend makes or shows the fixes of the findings that count.
func (c *collection) mend(ctx context.Context, targets []target) error {
	own := slices.DeleteFunc(slices.Clone(targets), func(t target) bool { return t.linked })
	if n := len(targets) - len(own); n > 0 {
		c.skip("no fix follows a link to a skill, so give its own folder; %d of the %d skills are only linked",
			n, len(targets))
	}
	p, err := c.plan(ctx, own)
	if err != nil {
		return err
	}
	defer p.draft.Close()
	c.result.Skipped = append(c.result.Skipped, p.notes...)
	if c.Fix == ShowFixes {
		return c.show(p.draft, own)
	}
	failures, notes := p.draft.Write(ctx)
	if len(failures) > 0 {
		return cmp.Or(ctx.Err(), writeError(failures, len(p.draft.Paths())))
	}
	c.result.Skipped = append(c.result.Skipped, notes...)
	c.result.Fixed = append(contract.List[contract.Fixed]{}, p.fixed...)
	for _, t := range targets {
		t.git.Forget()
	}
	c.lister = &skill.Lister{Alone: c.Alone} // which remembers the files of plugins
	return nil
}

func (c *collection) show(d *draft.Draft, targets []target) error {
	if at := slices.IndexFunc(targets, func(t target) bool { return t.source != nil }); at >= 0 {
		top := targets[at].source.Top
		if slices.ContainsFunc(targets, func(t target) bool { return !disk.Within(top, t.dir) }) {
			return contract.Errorf(contract.CodeUsage,
				"a patch is for one place, so give --diff an archive or a URL alone")
		}
		c.result.Diff = d.Patch(top)
		return nil
	}
	here, err := disk.Real(".")
	if err != nil {
		return err
	}
	dir := d.Folder(here)
	// Anywhere in a repository, git takes the names to be from its top.
	c.result.Diff = d.Patch(cmp.Or(git.Top(dir), dir))
	if dir != here {
		c.skip("the patch has files outside this folder, so run `git apply` in %s", dir)
	}
	for _, command := range d.GitCommands() {
		c.skip("after `git apply`, run `%s`, since lint goes by git's index", command)
	}
	return nil
}

func writeError(failures []draft.Failure, files int) error {
	first := failures[0]
	cause := first.Err
	if inner, ok := errors.AsType[*fs.PathError](cause); ok {
		cause = inner.Err
	}
	remedy := "correct that, and run it again"
	switch {
	case disk.Full(cause):
		remedy = "make room on the disk, and run it again"
	case errors.Is(cause, fs.ErrPermission):
		remedy = "let yourself write in its folder, or take the patch that --diff prints"
	}
	return contract.Errorf(contract.CodeWrite,
		"cannot write %s: %w; %d of %d files are as they were, and the others are fixed; %s",
		disk.FromHere(first.Path), cause, len(failures), files, remedy)
}

// plan starts again without any fix that turns out not to end its finding.
func (c *collection) plan(ctx context.Context, targets []target) (*plan, error) {
	givenUp := map[attempt]bool{}
	for {
		before := len(givenUp)
		p := &plan{draft: draft.New()}
		err := p.converge(ctx, c, targets, givenUp)
		if err == nil && len(givenUp) == before {
			slices.SortStableFunc(p.fixed, func(a, b contract.Fixed) int { return cmp.Compare(a.Skill, b.Skill) })
			return p, nil
		}
		p.draft.Close()
		if err != nil {
			return nil, err
		}
	}
}

func (p *plan) converge(ctx context.Context, c *collection, all []target, givenUp map[attempt]bool) error {
	// tried has how often each fault was found when the last pass fixed it.
	tried := map[attempt]int{}
	targets := all
	for pass := 0; len(targets) > 0 && pass < maxPasses; pass++ {
		targets = slices.Clone(targets)
		results, err := c.checkDraft(ctx, targets, p.draft)
		if err != nil {
			return err
		}
		found := map[attempt]int{}
		for i, result := range results {
			for _, f := range result.Findings {
				found[attempt{targets[i].dir, faultOf(f)}]++
			}
		}
		for a, times := range tried {
			if found[a] >= times {
				givenUp[a] = true
			}
		}
		clear(tried)
		for i, t := range targets {
			for _, f := range results[i].Findings {
				if a := (attempt{t.dir, faultOf(f)}); !givenUp[a] && p.add(ctx, t, f) {
					tried[a] = found[a]
				}
			}
		}
		changed, err := p.draft.EndPass()
		if err != nil {
			return contract.Errorf(contract.CodeWrite, "cannot prepare the fixes, so no file was changed: %w; "+
				"check that the temporary folder has room, and run it again", err)
		}
		targets = affected(all, targets, changed)
	}
	return nil
}

// checkDraft checks skills as they would be, and has each target keep the edits of its findings.
func (c *collection) checkDraft(ctx context.Context, targets []target, d *draft.Draft) ([]contract.LintedSkill, error) {
	for i := range targets {
		targets[i].fixes = fixes{}
		targets[i].standIns = d.StandIns()
		targets[i].policy.AcceptAll = false // a new baseline takes only what is left
		targets[i].policy.Conditions = nil
	}
	trial := collection{Options: c.Options, toolchains: c.toolchains, lister: c.lister}
	trial.Install = false
	err := trial.checkAll(ctx, targets)
	return trial.result.Skills, err
}

// add takes a finding's fix into this pass. One that overlaps another waits for the next.
func (p *plan) add(ctx context.Context, t target, f contract.Finding) bool {
	fix := t.fixes.of(f)
	if !fix.Exists() {
		return false
	}
	if file := draft.Unpublished(ctx, fix.Edits); file != "" {
		p.note(fmt.Sprintf("%s was not made, since git would ignore it; narrow the pattern", disk.FromHere(file)))
		return false
	}
	if !p.draft.Add(fix.Edits) {
		return false
	}
	if fix.Next != "" {
		p.note(fmt.Sprintf("%s: after the fix, %s", t.path, fix.Next))
	}
	p.fixed = append(p.fixed, contract.Fixed{
		Skill:    t.path,
		Kind:     f.Kind,
		Severity: f.Severity,
		Subject:  f.Subject,
		File:     f.File,
		Line:     f.Line,
		Done:     fix.Done,
		Files:    filesOf(fix, t.dir),
	})
	return true
}

func (p *plan) note(text string) {
	if !slices.Contains(p.notes, text) {
		p.notes = append(p.notes, text)
	}
}

func filesOf(fix edit.Fix, dir string) (names []string) {
	for _, e := range fix.Edits {
		if name := disk.Rel(dir, e.Path); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// affected returns the skills that had a fix, made or not, and those with one of the changed files in their folder.
func affected(all, checked []target, changed []string) []target {
	if len(changed) == 0 {
		return nil
	}
	hadFix := map[string]bool{}
	for _, t := range checked {
		hadFix[t.dir] = len(t.fixes) > 0
	}
	return slices.DeleteFunc(slices.Clone(all), func(t target) bool {
		isInIt := func(file string) bool { return disk.Within(t.dir, file) }
		return !hadFix[t.dir] && !slices.ContainsFunc(changed, isInIt)
	})
}
