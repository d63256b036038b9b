package lint

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/policy"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/generated"
)

// target is a folder to check or to search.
type target struct {
	// path is as the user would write it, and dir is absolute with links resolved.
	path string
	dir  string
	git  *skill.Ignored
	// policy is set by included.
	policy policy.Policy
}

// discovery is a search for skills.
type discovery struct {
	skills []target
	// strays are the folders whose SKILL.md is a link that leads to no skill.
	strays []string

	given   []string
	visited map[string]bool
	// linked are the folders that links lead to, which are still to be searched.
	linked []target
}

const giveASkill = "give the folder of a skill, or one with skills below it"

// discover finds each skill below the paths once, however many links lead to it.
func discover(ctx context.Context, paths []string) (*discovery, error) {
	d := &discovery{visited: map[string]bool{}}
	for _, given := range paths {
		root, err := rootOf(given)
		if err != nil {
			return nil, err
		}
		d.given = append(d.given, root.dir)
		d.walk(ctx, root, false)
	}
	// Links come last, so that a skill is known by its real path where it has one.
	for ; len(d.linked) > 0; d.linked = d.linked[1:] {
		d.walk(ctx, d.linked[0], false)
	}
	if len(d.skills) == 0 && ctx.Err() == nil {
		return nil, contract.Errorf(contract.CodeInput, "there is no SKILL.md in or below %s; %s",
			strings.Join(paths, ", "), giveASkill)
	}
	return d, ctx.Err()
}

// Found is a skill that Run would check.
type Found struct {
	// Path is as the user would write it, and Dir is absolute with links resolved.
	Path, Dir string
}

// Find returns the skills that Run would check, and notes on what it would pass over.
func Find(ctx context.Context, paths []string, policies *policy.Finder) (skills []Found, notes []string, err error) {
	d, err := discover(ctx, paths)
	if err != nil {
		return nil, nil, err
	}
	targets, notes, err := included(d.skills, policies)
	for _, t := range targets {
		skills = append(skills, Found{Path: t.path, Dir: t.dir})
	}
	return skills, append(d.notes(), notes...), err
}

func (d *discovery) notes() []string {
	if len(d.strays) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("folders that hold only a SKILL.md link which leads to no skill were passed over: "+
		"%d, the first being %s", len(d.strays), d.strays[0])}
}

func rootOf(given string) (target, error) {
	given = disk.ExpandHome(given)
	if strings.EqualFold(filepath.Base(given), skill.FileName) {
		given = filepath.Dir(given)
	}
	dir, err := disk.Real(given)
	if err == nil {
		_, err = os.ReadDir(dir)
	}
	if err != nil {
		return target{}, contract.Errorf(contract.CodeInput, "cannot read %s (%w); %s",
			given, errors.Unwrap(err), giveASkill)
	}
	return target{path: filepath.Clean(given), dir: dir, git: skill.NewIgnored(dir)}, nil
}

func (d *discovery) walk(ctx context.Context, t target, inSkill bool) {
	if d.visited[t.dir] || ctx.Err() != nil {
		return
	}
	d.visited[t.dir] = true
	entries, err := os.ReadDir(t.dir)
	if err != nil {
		zerolog.Ctx(ctx).Warn().Msgf("passing over %s: %v", t.path, errors.Unwrap(err))
	}
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == "pyvenv.cfg" }) {
		return
	}
	if d.addIfSkill(t, entries) {
		inSkill = true
	}
	for _, entry := range entries {
		name := entry.Name()
		below := target{path: filepath.Join(t.path, name), dir: filepath.Join(t.dir, name), git: t.git}
		switch {
		case generated.IsTooling(name):
		case inSkill && skill.IsTests(name): // a skill's own fixtures may be faulty on purpose
		case entry.IsDir():
			d.walk(ctx, below, inSkill)
		case entry.Type()&fs.ModeSymlink != 0 && !inSkill:
			d.follow(below)
		}
	}
}

// addIfSkill reports whether a folder with these entries is a skill in its own right.
func (d *discovery) addIfSkill(t target, entries []fs.DirEntry) bool {
	at := slices.IndexFunc(entries, func(e fs.DirEntry) bool {
		return !e.IsDir() && strings.EqualFold(e.Name(), skill.FileName)
	})
	if at < 0 {
		return false
	}
	main := entries[at]
	if main.Type()&fs.ModeSymlink == 0 {
		d.skills = append(d.skills, t)
		return true
	}
	// A SKILL.md that is a link to another skill's makes this folder an alias of that one.
	file, err := filepath.EvalSymlinks(filepath.Join(t.dir, main.Name()))
	if err == nil && strings.EqualFold(filepath.Base(file), skill.FileName) && !disk.Within(t.dir, file) {
		dir := filepath.Dir(file)
		d.linked = append(d.linked, target{path: disk.FromHere(dir), dir: dir, git: t.git})
		return false
	}
	if len(entries) == 1 && !slices.Contains(d.given, t.dir) {
		d.strays = append(d.strays, t.path)
		return false
	}
	d.skills = append(d.skills, t)
	return true
}

// follow queues a link to a skill, or to a folder of skills. Any other link could lead to the whole disk.
func (d *discovery) follow(link target) {
	dir, err := filepath.EvalSymlinks(link.dir)
	if err != nil {
		return
	}
	if filepath.Base(link.dir) == "skills" || disk.Exists(filepath.Join(dir, skill.FileName)) {
		link.dir = dir
		d.linked = append(d.linked, link)
	}
}
