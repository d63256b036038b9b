package jobenv

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
)

// node installs the root package.json into the skill's copy.
func (in *installer) node(ctx context.Context) error {
	if !in.skill.Has(skill.PackageJSON) {
		return nil
	}
	fail := func(s *setback, dep, name string, line int) {
		f := s.failure(dep, name)
		f.Node, f.File, f.Line = true, skill.PackageJSON, line
		in.result.fail(f)
	}
	packages, err := in.skill.NodePackages(skill.PackageJSON)
	if err != nil {
		fail(&setback{reason: contract.SkipNpmFailed, detail: err.Error()}, skill.PackageJSON, "", 0)
	}
	if len(packages) == 0 && !in.skill.HasWorkspaces() {
		return nil
	}
	whole := &setback{contract.SkipInstallerMissing, "npm is not on PATH; install Node.js", true}
	if in.LookPath("npm") != "" {
		zerolog.Ctx(ctx).Info().Msgf("installing npm packages (%d)", len(packages))
		if whole, err = in.npm(ctx, in.skill.Dir); err != nil {
			return err
		}
	}
	failed := map[string]*setback{}
	if whole != nil && !whole.machine {
		if failed, err = in.npmOneByOne(ctx, packages); err != nil {
			return err
		}
	}
	if whole != nil && len(failed) == 0 && (!whole.machine || len(packages) == 0) { // its lock file, scripts or workspaces
		fail(whole, skill.PackageJSON, "", 0)
	}
	for _, p := range packages {
		switch {
		case whole != nil && whole.machine:
			fail(whole, p.String(), p.Name, p.Line)
		case failed[p.Name] != nil:
			fail(failed[p.Name], p.String(), p.Name, p.Line)
		default:
			in.result.InstalledNode = append(in.result.InstalledNode, p.String())
		}
	}
	return nil
}

func (in *installer) npm(ctx context.Context, dir string) (*setback, error) {
	// --no-save leaves package.json and its lock file as they were published.
	return in.run(ctx, dir, contract.SkipNpmFailed, "npm", "install", "--no-save", "--no-progress")
}

// npmOneByOne installs what it can. npm takes a package.json whole or not at
// all, so the packages go through a scratch one.
func (in *installer) npmOneByOne(ctx context.Context, packages []skill.NodePackage) (map[string]*setback, error) {
	// It is as deep in the job as the skill, so that npm's relative links survive the move.
	dir := filepath.Join(in.Dir, TmpDir)
	if err := in.EmptyHome(); err != nil {
		return nil, err
	}
	good, failed := map[string]string{}, map[string]*setback{}
	for _, p := range packages {
		good[p.Name] = p.Version
		if local := strings.TrimPrefix(p.Version, "file:"); !filepath.IsAbs(local) && (local != p.Version || strings.HasPrefix(local, ".")) {
			good[p.Name] = "file:" + filepath.Join(in.skill.Dir, local)
		}
		manifest, err := json.Marshal(map[string]map[string]string{"dependencies": good})
		if err := errors.Join(err, os.WriteFile(filepath.Join(dir, skill.PackageJSON), manifest, 0o600)); err != nil {
			return nil, err
		}
		s, err := in.npm(ctx, dir)
		if err != nil {
			return nil, err
		}
		if s != nil {
			failed[p.Name] = s
			delete(good, p.Name)
		}
	}
	modules := filepath.Join(in.skill.Dir, "node_modules")
	if err := disk.RemoveAll(modules); err != nil {
		return nil, err
	}
	if err := os.Rename(filepath.Join(dir, "node_modules"), modules); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return failed, nil
}
