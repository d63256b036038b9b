package lint

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/generated"
)

// target is a skill that was found.
type target struct {
	// path is as the user would write it, and dir is absolute with links resolved.
	path, dir string
	git       *skill.Ignored
}

// discover finds each skill below the paths once, however many links lead to it.
func discover(ctx context.Context, paths []string) (*discovery, error) {
	d := &discovery{visited: map[string]bool{}}
	for _, given := range paths {
		given = disk.ExpandHome(given)
		if strings.EqualFold(filepath.Base(given), skill.FileName) {
			given = filepath.Dir(given)
		}
		dir, err := disk.Real(given)
		if err == nil {
			_, err = os.ReadDir(dir)
		}
		if err != nil {
			return nil, contract.Errorf(contract.CodeInput, "cannot read %s (%w); give the folder of a skill, or one with skills below it", given, errors.Unwrap(err))
		}
		d.given = append(d.given, dir)
		d.walk(ctx, target{filepath.Clean(given), dir, skill.NewIgnored(dir)}, false)
	}
	// Links come last, so that a skill is known by its real path where it has one.
	for ; len(d.linked) > 0; d.linked = d.linked[1:] {
		d.walk(ctx, d.linked[0], false)
	}
	if len(d.found) == 0 && ctx.Err() == nil {
		return nil, contract.Errorf(contract.CodeInput, "there is no SKILL.md in or below %s; give the folder of a skill, or one with skills below it", strings.Join(paths, ", "))
	}
	return d, ctx.Err()
}

type discovery struct {
	visited       map[string]bool
	given         []string
	found, linked []target
	// strays are the aliases that lead to no skill.
	strays []string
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
	if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return !e.IsDir() && strings.EqualFold(e.Name(), skill.FileName) }); i >= 0 {
		// A SKILL.md that is a link to another skill's makes this folder an alias of that one.
		file, err := filepath.EvalSymlinks(filepath.Join(t.dir, entries[i].Name()))
		switch {
		case err == nil && strings.EqualFold(filepath.Base(file), skill.FileName) && !disk.Within(t.dir, file):
			d.linked = append(d.linked, target{relative(filepath.Dir(file)), filepath.Dir(file), t.git})
		case entries[i].Type()&fs.ModeSymlink != 0 && len(entries) == 1 && !slices.Contains(d.given, t.dir):
			d.strays = append(d.strays, t.path)
		default:
			d.found, inSkill = append(d.found, t), true
		}
	}
	for _, entry := range entries {
		name := entry.Name()
		below := target{filepath.Join(t.path, name), filepath.Join(t.dir, name), t.git}
		switch {
		case generated.IsTooling(name):
		case inSkill && (name == "verify.cases" || name == "evals"): // a skill's own fixtures may be faulty on purpose
		case entry.IsDir():
			d.walk(ctx, below, inSkill)
		case entry.Type()&fs.ModeSymlink != 0 && !inSkill:
			// Any other link could lead to the whole disk.
			if below.dir, err = filepath.EvalSymlinks(below.dir); err == nil && (name == "skills" || disk.Exists(filepath.Join(below.dir, skill.FileName))) {
				d.linked = append(d.linked, below)
			}
		}
	}
}

// relative returns a path from the current directory, if it is below that.
func relative(path string) string {
	if cwd, err := disk.Real("."); err == nil && disk.Within(cwd, path) {
		path, _ = filepath.Rel(cwd, path)
	}
	return path
}
