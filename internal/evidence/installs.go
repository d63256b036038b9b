package evidence

import (
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/jobenv"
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

// installWasBlocked reports whether this machine kept declared packages out, of Node or else of Python.
func (r *Run) installWasBlocked(node bool) bool {
	return slices.ContainsFunc(r.Install.Failures, func(f jobenv.Failure) bool {
		_, installedSince := r.venv.packages[f.Name]
		return f.Machine && f.Node == node && !installedSince
	})
}
