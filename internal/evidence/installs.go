package evidence

import (
	"context"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/shell"
)

// failedInstalls reports the declared dependencies that the runner could not install.
func (r *Run) failedInstalls() (findings []contract.Finding) {
	for _, failure := range r.Install.Failures {
		matters := r.Baseline.Tree.Ships(failure.Node) || !failure.Node && len(r.Baseline.Imports) > 0
		if failure.Machine {
			_, installedSince := r.venv.packages[failure.Name]
			matters = !installedSince && (matters || r.stuck())
		}
		findings = append(findings, failure.Finding(matters))
	}
	for _, program := range r.Install.MissingPrograms {
		if r.Env.LookPath(program) == "" {
			findings = append(findings, absentProgram(program, r.stuck()))
		}
	}
	return findings
}

// askIndex asks the index again about the first install that found nothing in it, and returns its fault or "".
func (r *Run) askIndex(ctx context.Context) string {
	if i := slices.IndexFunc(r.Steps, foundNoPackage); i >= 0 {
		return r.Env.IndexFault(ctx, r.Steps[i].Output())
	}
	return ""
}

func foundNoPackage(step Step) bool {
	return strings.Contains(step.Output(), "No matching distribution found") && installs(step)
}

func installs(step Step) bool { return len(ecosystems(step)) > 0 }

// ecosystems returns where each install of a step takes its packages from.
func ecosystems(step Step) (all []shell.Ecosystem) {
	for _, c := range shell.Commands(step.Argv) {
		if install, ok := c.Install(); ok {
			all = append(all, install.Ecosystem)
		}
	}
	return all
}

// installWasBlocked reports whether this machine kept declared packages out, of Node or else of Python.
func (r *Run) installWasBlocked(node bool) bool {
	return slices.ContainsFunc(r.Install.Failures, func(f jobenv.Failure) bool {
		_, installedSince := r.venv.packages[f.Name]
		return f.Machine && f.Node == node && !installedSince
	})
}
