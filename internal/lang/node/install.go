package node

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/disk"
)

// Install installs the root package.json into the skill's copy.
func (npm) Install(ctx context.Context, request *lang.InstallRequest, result *lang.Installation) error {
	if request.Sealed != nil {
		return installSealed(ctx, request, result)
	}
	return installManifest(ctx, request, PackageJSON, result)
}

func installManifest(ctx context.Context, request *lang.InstallRequest, name string, result *lang.Installation) error {
	s := request.Skill
	// npm would take half a package, left by an interrupted install, for a whole one.
	if err := request.Job.Files().RemoveAll(filepath.Join(s.Dir, filepath.Dir(name), modulesDir)); err != nil {
		return err
	}
	if !s.Has(name) {
		return nil
	}
	m := readManifest(s, name)
	for _, refusal := range m.refusals {
		result.Refuse(refusal)
	}
	in := newInstaller(request, m)
	if len(m.dependencies) == 0 && !m.hasWorkspaces {
		in.putOffOwnScripts(ctx, result)
		return nil
	}
	problem, err := in.inPlace(ctx)
	if err != nil {
		return err
	}
	failed, err := in.blame(ctx, problem)
	if err != nil {
		return err
	}
	// Then it is the lock file, a script or a workspace, on which only the manifest's own installer can judge.
	if problem != nil && len(failed)+len(m.refusals) == 0 && (problem.Machine || !in.notForNpm) {
		result.Fail(lang.Requirement{Text: name, File: name}, problem)
	}
	in.report(failed, result)
	if problem == nil {
		in.putOffOwnScripts(ctx, result)
	}
	return nil
}

func (in *installer) report(failed problems, result *lang.Installation) {
	for _, d := range in.dependencies {
		if failed[d.Name] == nil {
			result.InstalledNode = append(result.InstalledNode, d.Text)
		} else if !d.Conditional {
			result.Fail(d.Requirement, failed[d.Name])
		}
	}
}

type installer struct {
	*lang.InstallRequest
	// manifest is the published package.json, if there is one, and dir gets the node_modules.
	manifest, dir string
	dependencies  []dependency
	notForNpm     bool
}

// newInstaller takes in the packages of a workspace that npm cannot read, which then share its node_modules.
func newInstaller(request *lang.InstallRequest, root *manifest) *installer {
	in := &installer{InstallRequest: request, dependencies: root.dependencies, notForNpm: root.notForNpm()}
	in.manifest = root.name
	in.dir = filepath.Join(request.Skill.Dir, filepath.Dir(root.name))
	if !root.hasWorkspaces {
		return in
	}
	members := ownManifests(request.Skill)
	if !slices.ContainsFunc(members, (*manifest).notForNpm) {
		return in
	}
	in.notForNpm = true
	for _, member := range members {
		for _, d := range member.dependencies {
			if !slices.ContainsFunc(in.dependencies, func(have dependency) bool { return have.Name == d.Name }) {
				in.dependencies = append(in.dependencies, d)
			}
		}
	}
	return in
}

func (in *installer) lacksNpm() *lang.Problem {
	if in.Job.LookPath("npm") != "" {
		return nil
	}
	const detail = "npm is not on PATH; install Node.js"
	return &lang.Problem{Reason: contract.SkipInstallerMissing, Detail: detail, Machine: true}
}

// inPlace runs npm in the manifest's folder, as a user would.
func (in *installer) inPlace(ctx context.Context) (*lang.Problem, error) {
	if problem := in.lacksNpm(); problem != nil {
		return problem, nil
	}
	zerolog.Ctx(ctx).Info().Msgf("installing npm packages (%d)", len(in.dependencies))
	if slices.ContainsFunc(in.dependencies, func(d dependency) bool { return d.translated || d.File != in.manifest }) {
		return &lang.Problem{Reason: contract.SkipNpmFailed, Detail: "npm cannot read it as it stands"}, nil
	}
	return in.npm(ctx, in.dir)
}

func (in *installer) npm(ctx context.Context, dir string) (*lang.Problem, error) {
	// --no-save leaves package.json and its lock file as they were published.
	argv := []string{"npm", "install", "--no-save", "--no-progress"}
	if in.notForNpm {
		argv = append(argv, "--force") // the others only warn of peers that conflict
	}
	if in.Sealed == nil {
		return in.Run(ctx, dir, contract.SkipNpmFailed, argv...)
	}
	problem, err := in.Run(ctx, dir, contract.SkipNpmFailed, append(argv, "--ignore-scripts")...)
	if problem != nil {
		problem.Machine = problem.Machine || strings.Contains(problem.Detail, "EBADPLATFORM")
	}
	if problem != nil || err != nil {
		return problem, err
	}
	return in.buildPackages(ctx, dir)
}

// problems has a problem for each package that could not be installed.
type problems map[string]*lang.Problem

// blame works out which dependencies a problem with the whole install is due to.
func (in *installer) blame(ctx context.Context, whole *lang.Problem) (problems, error) {
	if whole == nil {
		return nil, nil
	}
	failed := problems{}
	var possible []dependency
	for _, d := range in.dependencies {
		switch {
		case whole.Machine:
			failed[d.Name] = whole
		case d.beyondNpm:
			const detail = "only pnpm, Yarn or Bun can install it, and this tool installs with npm"
			failed[d.Name] = &lang.Problem{Reason: contract.SkipInstallerMissing, Detail: detail, Machine: true}
		default:
			possible = append(possible, d)
		}
	}
	if len(possible) == 0 {
		return failed, nil
	}
	if err := in.Job.EmptyHome(); err != nil {
		return nil, err
	}
	if err := in.whatItCan(ctx, possible, failed); err != nil {
		return nil, err
	}
	return failed, moveModules(in.Job.Files(), in.Job.Scratch(), in.dir)
}

// whatItCan installs packages in the scratch directory, and adds to failed those that it cannot.
func (in *installer) whatItCan(ctx context.Context, all []dependency, failed problems) error {
	if in.notForNpm { // so it may be that none is to blame
		problem, err := in.inScratch(ctx, all)
		if problem == nil {
			return err
		}
	}
	var good []dependency
	for _, d := range all {
		problem, err := in.inScratch(ctx, append(good, d))
		if err != nil {
			return err
		}
		if problem == nil {
			good = append(good, d)
		} else {
			failed[d.Name] = problem
		}
	}
	return nil
}

// inScratch installs some packages through a package.json of their own, as npm takes one whole or not at all.
// The directory is as deep in the job as the skill, so that npm's relative links survive the move.
func (in *installer) inScratch(ctx context.Context, some []dependency) (*lang.Problem, error) {
	versions := map[string]string{}
	for _, d := range some {
		versions[d.Name] = anchored(d.version, filepath.Join(in.Skill.Dir, filepath.Dir(d.File)))
	}
	if err := writeManifest(in.Job.Files(), in.Job.Scratch(), versions); err != nil {
		return nil, err
	}
	return in.npm(ctx, in.Job.Scratch())
}

// anchored makes a version that is a path from dir absolute.
func anchored(version, dir string) string {
	local, isFile := strings.CutPrefix(version, "file:")
	if filepath.IsAbs(local) || !isFile && !strings.HasPrefix(local, ".") {
		return version
	}
	return "file:" + filepath.Join(dir, local)
}

func writeManifest(files disk.Beneath, dir string, versions map[string]string) error {
	manifest, err := json.Marshal(map[string]map[string]string{"dependencies": versions})
	if err != nil {
		return err
	}
	return files.WriteFile(filepath.Join(dir, PackageJSON), manifest, 0o600)
}

func moveModules(files disk.Beneath, from, to string) error {
	modules := filepath.Join(to, modulesDir)
	if err := files.RemoveAll(modules); err != nil {
		return err
	}
	err := files.Rename(filepath.Join(from, modulesDir), modules)
	if errors.Is(err, fs.ErrNotExist) { // nothing could be installed
		return nil
	}
	return err
}
