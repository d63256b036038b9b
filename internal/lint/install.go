package lint

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang/python/pysrc"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
)

// scratch gives each install a job's directory, so that status shows it and
// clean removes one that a kill left behind. There is nothing in it to resume.
var scratch = flow.Flow[struct{}]{Name: "lint", Nodes: []flow.Node[struct{}]{{Name: "install_deps"}}}

// checkInstalled is Check on a copy of the skill in a fresh environment, with
// all that the skill declares or documents installed.
func (r *runner) checkInstalled(ctx context.Context, in Input) ([]contract.Finding, error) {
	job, err := scratch.Start(r.WorkRoot, struct{}{})
	if err != nil {
		return nil, err
	}
	dir := job.Dir()
	defer func() { _ = errors.Join(disk.RemoveAll(dir), job.Close()) }() // or else clean will
	options := r.Env
	options.Private = flow.PrivateDir(dir)
	if in.Env, err = jobenv.Create(ctx, dir, options); err != nil {
		return nil, err
	}
	defer in.Env.Ledger.Reap()

	copied, sources := filepath.Join(dir, jobenv.SkillDir), map[string]*pysrc.File{}
	for _, name := range in.Files {
		sources[filepath.Join(copied, name)] = in.Sources[filepath.Join(in.Dir, name)]
	}
	if err := in.Copy(ctx, in.Dir, copied); err != nil {
		return nil, err
	}
	if in.Skill, err = skill.Load(copied, in.Tree); err != nil {
		return nil, err
	}
	in.Sources = sources

	manifest := in.Declared()
	declared := slices.Clone(manifest.Requirements)
	// Without Python of its own, a skill's install lines are about the user's project.
	if len(PythonPaths(in.Skill)) > 0 {
		manifest.AddDocumented(in.Promised())
	}
	installation, err := in.Env.Install(ctx, in.Skill, manifest, jobenv.InstallOptions{Timeout: r.InstallTimeout, Log: io.Discard})
	if err != nil {
		return nil, err
	}
	findings := Check(in)
	for _, failure := range installation.Failures {
		// A documented package may be an alternative, or for another platform.
		isDeclared := failure.Node || failure.Name == "" || slices.ContainsFunc(declared, func(req skill.Requirement) bool { return req.Text == failure.Dep })
		findings = append(findings, failure.Finding(isDeclared && in.Ships(failure.Node)))
	}
	return findings, nil
}
