package nodes

import (
	"context"
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rs/zerolog"

	"skill-publish-verify/flow"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/generated"
)

// sideDir holds a job's side jobs while they run. A script that passes over hidden folders must not pass over it.
const sideDir = "side"

// inSideJob builds a job like that of s, ready for its first step, and removes it once use returns.
// It shares the installs of s, unless python names another interpreter. Calls may overlap; the last
// is followed by clearSideJobs.
func inSideJob(ctx context.Context, s *state, python string, use func(side *state) error) error {
	ctx = zerolog.Ctx(ctx).Level(zerolog.ErrorLevel).WithContext(ctx) // its warnings have been given
	dir, err := newSideDir(s)
	if err != nil {
		return err
	}
	ledger := s.Env.Ledger.Part(dir) // so that a resume ends what a killed run left
	defer func() {
		ledger.Reap()
		_ = disk.RemoveAll(dir) // or else cleanup does
	}()
	side := &state{Options: s.Options, Case: s.Case, runtime: s.runtime}
	root := filepath.Dir(s.Env.Dir)
	if python == "" {
		side.Env, err = s.Env.Twin(dir)
	} else {
		side.Options.Python = python
		err = side.isolate(ctx, dir, root)
	}
	if err != nil {
		return err
	}
	side.Env.Ledger = ledger
	if err := side.copy(ctx, root); err != nil {
		return err
	}
	if python == "" {
		err = shareInstalls(s, side.Env)
	} else {
		err = side.install(ctx, func(string) {})
	}
	if err != nil {
		return err
	}
	if err := side.prepareLog(ctx); err != nil {
		return err
	}
	return use(side)
}

// newSideDir makes a job's directory. The names are of one length, so that none shifts a column of an output.
func newSideDir(s *state) (string, error) {
	dir := s.path(sideDir, "side-"+strings.ToLower(rand.Text()[:8]))
	if err := s.Env.Files().MkdirAll(flow.PrivateDir(dir)); err != nil {
		return "", err
	}
	disk.Disposable(dir)
	return dir, nil
}

// clearSideJobs removes what side jobs have left, as those of a killed run do.
func clearSideJobs(s *state) {
	dir := s.path(sideDir)
	if !s.Env.Files().Has(dir) {
		return
	}
	left, _ := fs.Glob(os.DirFS(dir), "side-*") // the job's own path is no pattern
	if len(left) > 0 {
		s.Env.Ledger.Reap()
	}
	for _, job := range left {
		_ = disk.RemoveAll(filepath.Join(dir, job)) // or else cleanup does
	}
	_ = os.Remove(dir) // which fails if the skill has files of its own there
}

// shareInstalls gives a side job what the installers left outside the venv: folders of packages, and what was built.
func shareInstalls(s *state, side *jobenv.Env) error {
	baseline, err := s.baseline()
	if err != nil {
		return err
	}
	paths := []string{s.path("node_modules")}
	for _, name := range baseline.Files.Files() {
		if !baseline.Tree.Has(name) {
			paths = append(paths, filepath.Join(baseline.Dir, name))
		}
	}
	for _, top := range []string{jobenv.SkillDir, skill.PluginDir} {
		_ = filepath.WalkDir(s.path(top), func(path string, entry fs.DirEntry, err error) error {
			isPackages := err == nil && entry.IsDir() && generated.IsCache(path) &&
				(generated.IsInstalled(entry.Name()) || strings.HasSuffix(path, ".egg-info"))
			if !isPackages {
				return nil
			}
			paths = append(paths, path)
			return fs.SkipDir
		})
	}
	for _, path := range paths {
		if err := side.Share(s.Env, path); err != nil {
			return err
		}
	}
	return nil
}
