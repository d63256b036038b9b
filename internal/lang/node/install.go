package node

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
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/disk"
)

// Install installs the root package.json into the skill's copy.
func (npm) Install(ctx context.Context, request *lang.InstallRequest, result *lang.Installation) error {
	s := request.Skill
	// npm would take half a package, left by an interrupted install, for a whole one.
	if err := disk.RemoveAll(filepath.Join(s.Dir, modulesDir)); err != nil {
		return err
	}
	if !s.Has(PackageJSON) {
		return nil
	}
	manifest := lang.Requirement{Text: PackageJSON, File: PackageJSON}
	m := readManifest(s, PackageJSON)
	if m.refusal != nil {
		result.Refuse(*m.refusal, contract.SkipNpmFailed)
		return nil
	}
	dependencies := m.dependencies
	if len(dependencies) == 0 && !m.hasWorkspaces {
		return nil
	}

	problem, err := installTogether(ctx, request, len(dependencies))
	if err != nil {
		return err
	}
	failed, err := blame(ctx, request, dependencies, problem)
	if err != nil {
		return err
	}
	if problem != nil && len(failed) == 0 { // then it is the lock file, a script or a workspace
		result.Fail(manifest, problem)
	}
	for _, d := range dependencies {
		if problem := failed[d.Name]; problem != nil {
			result.Fail(d.Requirement, problem)
		} else {
			result.InstalledNode = append(result.InstalledNode, d.Text)
		}
	}
	return nil
}

func installTogether(ctx context.Context, request *lang.InstallRequest, count int) (*lang.Problem, error) {
	if request.Job.LookPath("npm") == "" {
		const detail = "npm is not on PATH; install Node.js"
		return &lang.Problem{Reason: contract.SkipInstallerMissing, Detail: detail, Machine: true}, nil
	}
	zerolog.Ctx(ctx).Info().Msgf("installing npm packages (%d)", count)
	return runNpm(ctx, request, request.Skill.Dir)
}

func runNpm(ctx context.Context, request *lang.InstallRequest, dir string) (*lang.Problem, error) {
	// --no-save leaves package.json and its lock file as they were published.
	return request.Run(ctx, dir, contract.SkipNpmFailed, "npm", "install", "--no-save", "--no-progress")
}

// problems has a problem for each package that could not be installed.
type problems map[string]*lang.Problem

// blame works out which dependencies a problem with the whole install is due to.
func blame(ctx context.Context, request *lang.InstallRequest, all []dependency, whole *lang.Problem) (problems, error) {
	if whole == nil {
		return nil, nil
	}
	if !whole.Machine {
		return installOneByOne(ctx, request, all)
	}
	failed := problems{}
	for _, d := range all {
		failed[d.Name] = whole
	}
	return failed, nil
}

// installOneByOne installs what it can. npm takes a package.json whole or not
// at all, so the packages go through a scratch one.
func installOneByOne(ctx context.Context, request *lang.InstallRequest, all []dependency) (problems, error) {
	// It is as deep in the job as the skill, so that npm's relative links survive the move.
	scratch := request.Job.Scratch()
	if err := request.Job.EmptyHome(); err != nil {
		return nil, err
	}
	good := map[string]string{}
	failed := problems{}
	for _, d := range all {
		good[d.Name] = anchored(d.version, request.Skill.Dir)
		if err := writeManifest(scratch, good); err != nil {
			return nil, err
		}
		problem, err := runNpm(ctx, request, scratch)
		if err != nil {
			return nil, err
		}
		if problem != nil {
			failed[d.Name] = problem
			delete(good, d.Name)
		}
	}
	return failed, moveModules(scratch, request.Skill.Dir)
}

// anchored makes a version that is a path from the skill's folder absolute.
func anchored(version, skillDir string) string {
	local, isFile := strings.CutPrefix(version, "file:")
	if filepath.IsAbs(local) || !isFile && !strings.HasPrefix(local, ".") {
		return version
	}
	return "file:" + filepath.Join(skillDir, local)
}

func writeManifest(dir string, versions map[string]string) error {
	manifest, err := json.Marshal(map[string]map[string]string{"dependencies": versions})
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, PackageJSON), manifest, 0o600)
}

func moveModules(from, to string) error {
	modules := filepath.Join(to, modulesDir)
	if err := disk.RemoveAll(modules); err != nil {
		return err
	}
	err := os.Rename(filepath.Join(from, modulesDir), modules)
	if errors.Is(err, fs.ErrNotExist) { // nothing could be installed
		return nil
	}
	return err
}
