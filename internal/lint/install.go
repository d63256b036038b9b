package lint

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"sync"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/analysis"
	"skill-publish-verify/internal/skill/needs"
	"skill-publish-verify/internal/sys/disk"
)

// scratch gives each install a job's directory, so that status shows it and
// clean removes one that a kill left behind. There is nothing in it to resume.
var scratch = flow.Flow[struct{}]{Name: "lint", Nodes: []flow.Node[struct{}]{{Name: "install_deps"}}}

// checkInstalled is Check on a copy of the skill in a fresh environment, with
// all that the skill declares or documents installed.
func (c *collection) checkInstalled(ctx context.Context, original *skill.Skill) ([]contract.Finding, error) {
	job, err := scratch.Start(c.WorkRoot, struct{}{})
	if err != nil {
		return nil, err
	}
	defer job.Close()
	defer func() { _ = disk.RemoveAll(job.Dir()) }() // or else clean will

	options := c.Env
	options.Skill = original.Dir
	options.Private = flow.PrivateDir(job.Dir())
	env, err := jobenv.Create(ctx, job.Dir(), options)
	if err != nil {
		return nil, err
	}
	defer env.Ledger.Reap()

	dir := filepath.Join(job.Dir(), jobenv.SkillDir)
	if err := original.Copy(ctx, original.Dir, dir); err != nil {
		return nil, err
	}
	s, err := skill.Load(dir, original.Tree)
	if err != nil {
		return nil, err
	}
	sources, err := env.Parse(ctx, s)
	if err != nil {
		return nil, err
	}
	installation, err := env.Install(ctx, s, jobenv.InstallOptions{
		Documented: needs.Read(s),
		Timeout:    c.InstallTimeout,
		Log:        io.Discard,
		Status:     c.status,
	})
	if err != nil {
		return nil, err
	}

	where := analysis.Options{Folder: filepath.Base(original.Dir), Origin: original.Dir, Installed: true}
	read := analysis.Read(sources, where)
	findings := Check(read)
	unmet := sync.OnceValue(func() []contract.Unmet { return env.Unmet(ctx, read) })
	for _, failure := range installation.Failures {
		if failure.Refused { // which Check has reported
			continue
		}
		// With an interpreter that the skill rules out, a failed install is no fault.
		failure.Machine = failure.Machine || slices.ContainsFunc(unmet(), func(u contract.Unmet) bool {
			return u.Kind == contract.NeedVersion && u.Name == failure.Language
		})
		matters := !failure.OnlyDocumented && languages.All.Named(failure.Language).ShippedIn(s.Tree)
		findings = append(findings, failure.Finding(matters))
	}
	return findings, nil
}
