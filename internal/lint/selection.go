package lint

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/policy"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/changes"
	"skill-publish-verify/internal/skill/source"
	"skill-publish-verify/internal/sys/disk"
)

const maxSkillsListed = 10

// Selection says which of the skills at some paths are taken. The zero value takes all.
type Selection struct {
	// ChangedSince is a git ref.
	ChangedSince string
	// Alone takes each skill by itself, even if it ships in a plugin.
	Alone bool
	// Policies, if set, leave out the skills that a configuration excludes.
	Policies *policy.Finder
	// writes is set if the skills are to be changed.
	writes bool
}

// Found is a skill that Run would check.
type Found struct {
	// Path is as the user would write it, and Dir is absolute with links resolved.
	Path, Dir string
	// Fetched is set if Dir is only a copy, made from an archive or a git URL.
	Fetched bool
}

// Find returns the skills that Run would check, and notes on what it would pass over.
func (s Selection) Find(ctx context.Context, paths []string) (skills []Found, notes []string, err error) {
	d, err := s.discover(ctx, paths)
	if err != nil {
		return nil, nil, err
	}
	for _, t := range d.skills {
		skills = append(skills, Found{Path: t.path, Dir: t.dir, Fetched: t.source != nil})
	}
	return skills, d.notes, nil
}

// FindOne returns the skill that an archive or a git URL stands for: its only one, or the one around all others.
func FindOne(ctx context.Context, given string) (Found, error) {
	skills, _, err := Selection{}.Find(ctx, []string{given})
	if err != nil {
		return Found{}, err
	}
	var names []string
	outermost := true
	for _, found := range skills {
		outermost = outermost && disk.Within(skills[0].Dir, found.Dir)
		names = append(names, found.Path)
	}
	if len(skills) > 0 && outermost {
		return skills[0], nil
	}
	return Found{}, contract.Errorf(contract.CodeInput,
		"the source has %d skills, and one is needed; name it, as in: %s",
		len(skills), strings.Join(names[:min(len(names), maxSkillsListed)], ", "))
}

// needsWorkTree returns a flag that makes no sense for a source, or "".
func (s Selection) needsWorkTree() string {
	switch {
	case s.ChangedSince != "":
		return "--changed-since"
	case s.Policies != nil && s.Policies.UpdateBaseline:
		return "--update-baseline"
	case s.writes:
		return "--fix"
	}
	return ""
}

// narrow drops the skills that are unchanged or excluded.
func (d *discovery) narrow(ctx context.Context) error {
	if d.ChangedSince != "" {
		if err := d.keepChanged(ctx); err != nil {
			return err
		}
	}
	skills, notes, err := included(d.skills, d.Policies)
	d.skills = skills
	d.notes = append(d.notes, notes...)
	return err
}

func (d *discovery) keepChanged(ctx context.Context) error {
	changed, err := changes.Since(ctx, d.ChangedSince, d.given, d.Alone)
	if err != nil {
		return err
	}
	all := len(d.skills)
	d.skills = slices.DeleteFunc(d.skills, func(t target) bool { return !changed.HasSkill(t.dir) })
	d.notes = append(d.notes, changes.Note(d.ChangedSince, "skill", len(d.skills), all))
	return nil
}

// meansItsSkill reports whether one of several paths is a file that stands for the skill around it.
// An archive does so only if it holds no skill. Given alone, and with no skill around it, that is a mistake.
func meansItsSkill(given string, paths int) bool {
	path := disk.ExpandHome(given)
	if _, err := os.Lstat(path); err != nil || disk.IsDir(path) {
		return false
	}
	if !source.Is(given) {
		return true
	}
	skillAbove, bundles := above(path)
	return source.IsData(given) && (paths > 1 || skillAbove.dir != "" || len(bundles) > 0)
}

// above returns the nearest skill above a file, and the plugins and marketplaces up to it. It stays in the repository.
func above(file string) (nearest target, bundles []target) {
	previous := ""
	for path := filepath.Dir(file); ; path = filepath.Join(path, "..") {
		dir, err := disk.Real(path)
		if err != nil || dir == previous {
			return target{}, bundles
		}
		previous = dir
		t := target{path: path, dir: dir, git: skill.NewIgnored(dir)}
		if skill.IsBundle(dir) {
			bundles = append(bundles, t)
		}
		if skill.IsDir(dir) {
			return t, bundles
		}
		if disk.Exists(filepath.Join(dir, ".git")) {
			return target{}, bundles
		}
	}
}

// addFile takes the nearest skill above a file, and the skills of a plugin that share the file.
func (d *discovery) addFile(ctx context.Context, file string) {
	folder := disk.Resolved([]string{filepath.Dir(file)})[0]
	folder, _ = filepath.Abs(folder)
	d.given = append(d.given, folder)
	place := filepath.Join(folder, filepath.Base(file))
	nearest, bundles := above(file)
	if nearest.dir != "" {
		entries, _ := os.ReadDir(nearest.dir) // it has just been read
		d.addIfSkill(nearest, entries)
	}
	// A SKILL.md is never shared, even by a plugin that is a skill itself.
	if d.Alone || strings.EqualFold(filepath.Base(file), skill.FileName) {
		return
	}
	for _, bundle := range bundles {
		for top, skills := range d.pluginsIn(ctx, bundle) {
			if skill.CanShip(top, place) {
				for _, t := range skills {
					d.add(t)
				}
			}
		}
	}
}

// pluginsIn returns the skills in a plugin or a marketplace, by the folder that each ships in.
func (d *discovery) pluginsIn(ctx context.Context, bundle target) map[string][]target {
	if plugins, known := d.bundles[bundle.dir]; known {
		return plugins
	}
	search := newDiscovery(d.Selection)
	search.walk(ctx, bundle, false)
	plugins := map[string][]target{}
	for _, t := range search.skills {
		top := skill.Top(t.dir, false)
		plugins[top] = append(plugins[top], t)
	}
	d.bundles[bundle.dir] = plugins
	return plugins
}
