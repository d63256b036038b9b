package lint

import (
	"cmp"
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
	"skill-publish-verify/internal/skill/source"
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
	// source is nil unless dir is in an archive or a repository that was fetched.
	source *source.Source
	// linked is set if only a link leads to it from the paths that were given.
	linked bool
	// fixes and standIns are set while fixes are planned.
	fixes    fixes
	standIns map[string]string
}

// at returns another folder that the search of t has reached.
func (t target) at(path, dir string) target {
	if t.source != nil {
		path = t.source.Name(dir)
	}
	return target{path: path, dir: dir, git: t.git, source: t.source, linked: t.linked}
}

// mayReach reports whether a link may be followed to dir. That of a stranger's source must stay in it.
func (t target) mayReach(dir string) bool { return t.source == nil || disk.Within(t.source.Top, dir) }

// discovery is a search for skills.
type discovery struct {
	Selection
	skills []target
	// notes say what was passed over.
	notes []string
	// strays are the folders whose SKILL.md is a link that leads to no skill.
	strays []string

	given   []string
	visited map[string]bool
	taken   map[string]bool
	// linked are the folders that links lead to, which are still to be searched.
	linked []target
	// bundles has what pluginsIn returned.
	bundles map[string]map[string][]target
}

func newDiscovery(s Selection) *discovery {
	return &discovery{
		Selection: s,
		visited:   map[string]bool{},
		taken:     map[string]bool{},
		bundles:   map[string]map[string][]target{},
	}
}

const giveASkill = "give the folder of a skill, one with skills below it, a .zip or .skill archive, or a git URL"

// ErrNoSkill is in the error of a search that found none.
var ErrNoSkill = errors.New("no SKILL.md")

// discover finds each skill at the paths once, however many of its files are named or links lead to it.
func (s Selection) discover(ctx context.Context, paths []string) (*discovery, error) {
	d := newDiscovery(s)
	var searched []string
	for _, given := range paths {
		if meansItsSkill(given, len(paths)) {
			d.addFile(ctx, disk.ExpandHome(given))
			continue
		}
		root, err := d.rootOf(ctx, given)
		if err != nil {
			return nil, err
		}
		searched = append(searched, root.path)
		d.given = append(d.given, root.dir)
		d.walk(ctx, root, false)
	}
	// Links come last, so that a skill is known by its real path where it has one.
	for ; len(d.linked) > 0; d.linked = d.linked[1:] {
		d.linked[0].linked = true
		d.walk(ctx, d.linked[0], false)
	}
	if len(d.strays) > 0 {
		d.notes = append(d.notes, fmt.Sprintf("folders that hold only a SKILL.md link which leads to no skill were "+
			"passed over: %d, the first being %s", len(d.strays), d.strays[0]))
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case len(d.skills) == 0 && len(searched) > 0:
		return nil, contract.Errorf(contract.CodeInput, "there is %w in or below %s; %s",
			ErrNoSkill, strings.Join(searched, ", "), giveASkill)
	case len(d.skills) == 0:
		d.notes = append(d.notes, "no file that was given is in a skill")
	}
	return d, d.narrow(ctx)
}

// rootOf returns the folder to search for a path or a source.
func (d *discovery) rootOf(ctx context.Context, given string) (target, error) {
	if source.Is(given) {
		if flag := d.needsWorkTree(); flag != "" {
			return target{}, contract.Errorf(contract.CodeUsage, "%s needs a folder of your own, and an archive or "+
				"a URL gives only a passing copy; unpack or clone it first, or leave the flag out", flag)
		}
		s, err := source.Open(ctx, given)
		if err != nil {
			return target{}, err
		}
		return target{path: s.Name(s.Dir), dir: s.Dir, git: skill.NewIgnored(s.Dir), source: s}, nil
	}
	given = disk.ExpandHome(given)
	dir, err := disk.Real(given)
	if err == nil {
		_, err = os.ReadDir(dir)
	}
	if err != nil {
		return target{}, contract.Errorf(contract.CodeInput, "cannot read %s (%w); %s",
			given, cmp.Or(errors.Unwrap(err), err), giveASkill)
	}
	return target{path: filepath.Clean(given), dir: dir, git: skill.NewIgnored(dir)}, nil
}

func (d *discovery) add(t target) {
	if !d.taken[t.dir] {
		d.taken[t.dir] = true
		d.skills = append(d.skills, t)
	}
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
	// A virtual environment and a job have only copies of skills.
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return e.Name() == "pyvenv.cfg" || e.Name() == generated.JobFolder && e.IsDir()
	}) {
		return
	}
	// The tool marks its own folders, which have copies of skills, with a .gitignore.
	isMarked := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".gitignore" })
	if isMarked && !slices.Contains(d.given, t.dir) && generated.ByUs(t.dir, fs.ModeDir) {
		return
	}
	if d.addIfSkill(t, entries) {
		inSkill = true
	}
	for _, entry := range entries {
		name := entry.Name()
		below := t.at(filepath.Join(t.path, name), filepath.Join(t.dir, name))
		switch {
		case generated.IsTooling(name):
		case skill.IsCases(name), inSkill && skill.IsTests(name): // fixtures may be faulty on purpose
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
		d.add(t)
		return true
	}
	// A SKILL.md that is a link to another skill's makes this folder an alias of that one.
	file, err := filepath.EvalSymlinks(filepath.Join(t.dir, main.Name()))
	if err == nil && strings.EqualFold(filepath.Base(file), skill.FileName) && !disk.Within(t.dir, file) && t.mayReach(file) {
		dir := filepath.Dir(file)
		d.linked = append(d.linked, t.at(disk.FromHere(dir), dir))
		return false
	}
	if len(entries) == 1 && !slices.Contains(d.given, t.dir) {
		d.strays = append(d.strays, t.path)
		return false
	}
	d.add(t)
	return true
}

// follow queues a link to a skill, or to a folder of skills. Any other link could lead to the whole disk.
func (d *discovery) follow(link target) {
	dir, err := filepath.EvalSymlinks(link.dir)
	if err != nil || !link.mayReach(dir) {
		return
	}
	if filepath.Base(link.dir) == "skills" || disk.Exists(filepath.Join(dir, skill.FileName)) {
		link.dir = dir
		d.linked = append(d.linked, link)
	}
}
