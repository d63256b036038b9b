// Package evidence gathers what a job shows after a run, for package rules to judge.
package evidence

import (
	"context"
	"path/filepath"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/node"
	"skill-publish-verify/internal/lang/python"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/verify/casefile"
	"skill-publish-verify/internal/verify/observe"
	"skill-publish-verify/internal/verify/rules"
)

// Job is a job whose run is over.
type Job struct {
	Env      *jobenv.Env
	Baseline *Baseline
	Case     casefile.Case
	Steps    []observe.Step
	// Unobserved are the shell lines that a CLI agent ran without exec.
	Unobserved []Unobserved
	Artifacts  []contract.Artifact
}

// Gather returns what can be seen in a job. The caller adds the install's result and the agent's account.
func Gather(ctx context.Context, job Job) (*rules.Run, error) {
	b := job.Baseline
	copies := b.copies(job.Env.Dir, job.Steps)
	changes, err := b.changes(ctx, job.Env.Files(), copies, job.Steps)
	if err != nil {
		return nil, err
	}
	published, err := b.Skill(ctx, job.Env, job.Case.SkillDir, changes)
	if err != nil {
		return nil, err
	}
	published.Copies = copies
	for i, change := range changes {
		if change.Name == node.PackageJSON && change.Kind == rules.Edited {
			changes[i].Asked = b.onlyPromisedPackagesAdded(published.Needs().For(node.Language))
		}
	}
	venv := readVenv(job.Env, b, published.Needs().For(python.Language))
	var inputs []string
	for _, input := range job.Case.Inputs {
		inputs = append(inputs, input.Name)
	}
	return &rules.Run{
		Skill:     published,
		Steps:     job.Steps,
		Bypassed:  bypassedSteps(job.Env, job.Unobserved),
		Changes:   changes,
		Home:      observe.ScanIn(job.Env.Files(), filepath.Join(job.Env.Dir, jobenv.HomeDir)).Files(),
		Packages:  venv.changed(b),
		Artifacts: checkArtifacts(job.Env.Dir, job.Artifacts),
		Job: rules.Job{
			Sandboxed:   job.Env.Sandbox.Kind != proc.SandboxOff,
			Passed:      job.Env.Pass,
			Inputs:      inputs,
			IndexFault:  askIndex(ctx, job.Env, job.Steps),
			ProgramPath: job.Env.LookPath,
			Provider: func(l *lang.Language, importer, loaded string) (lang.Provider, bool) {
				return l.Ecosystem.Provider(published.Survey(l), importer, loaded)
			},
			InstalledAs: venv.installedAs,
			HasPackage:  venv.hasPackage,
			HasModule:   venv.hasModule,
		},
	}, nil
}

// askIndex asks the index again about the first install that found nothing in it, and returns its fault or "".
// pip says the same for a package that does not exist as for an index that cannot be reached.
func askIndex(ctx context.Context, env *jobenv.Env, steps []observe.Step) string {
	for _, step := range steps {
		if strings.Contains(step.Output(), "No matching distribution found") {
			return python.IndexFault(ctx, env, env.PythonToolchain(), step.Output())
		}
	}
	return ""
}
