package suite

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/rs/zerolog"

	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/lint"
	"skill-publish-verify/internal/policy"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/evals"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/git"
	"skill-publish-verify/internal/verify/casefile"
)

// withoutCase returns the skills of the cases' project that have scripts and no case, by their paths from its top.
// A case counts even if it is not among those that were named. This is only advice, so it meets no error.
func withoutCase(ctx context.Context, workRoot string, cases []entry, policies *policy.Finder) (paths []string) {
	ctx = zerolog.Ctx(ctx).Level(zerolog.Disabled).WithContext(ctx)
	covered := map[string]bool{}
	read := map[string]bool{}
	cover := func(dir string) {
		if read[dir] {
			return
		}
		read[dir] = true
		files, _ := filesAt(ctx, dir)
		for _, file := range files {
			for _, skillDir := range casefile.PartsOf(ctx, file).Skills {
				covered[skillDir] = true
			}
		}
	}
	top := projectOf(ctx, cases[0])
	cover(filepath.Join(top, defaultDir))
	for _, e := range cases {
		cover(e.dir())
	}
	found, _, _ := lint.Selection{Policies: policies}.Find(ctx, []string{top})
	ignored := skill.NewIgnored(top)
	workRoot = disk.Resolved([]string{workRoot})[0]
	for _, f := range found {
		if disk.Within(workRoot, f.Dir) && !disk.Within(workRoot, top) { // a job's copy
			continue
		}
		cover(filepath.Join(f.Dir, defaultDir))
		if !covered[f.Dir] && len(evals.FilesOf(f.Dir)) == 0 && hasScripts(ctx, f.Dir, ignored) {
			path := disk.Rel(top, f.Path)
			paths = append(paths, path)
		}
	}
	return paths
}

// projectOf returns the repository of a case. Without one, it is the folder that has both the cases and their skill.
func projectOf(ctx context.Context, e entry) string {
	dir := e.dir()
	if top := git.Top(dir); top != "" {
		return top
	}
	parent := filepath.Dir(dir)
	isBeside := func(skillDir string) bool { return disk.Within(parent, skillDir) && !disk.Within(dir, skillDir) }
	if skill.IsCases(filepath.Base(dir)) || slices.ContainsFunc(casefile.PartsOf(ctx, e.Path).Skills, isBeside) {
		return parent
	}
	return dir
}

func hasScripts(ctx context.Context, dir string, ignored *skill.Ignored) bool {
	tree, err := skill.List(ctx, dir, ignored)
	if err != nil {
		return false
	}
	s, err := skill.Load(dir, tree)
	return err == nil && slices.ContainsFunc(s.OwnFiles(), func(name string) bool {
		return !skill.IsMaterial(name) && languages.All.Of(s, name) != nil
	})
}
