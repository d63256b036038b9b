package evidence

import (
	"cmp"
	"fmt"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/skill"
)

// failedInstalls reports the declared dependencies that the runner could not install.
func (r *Run) failedInstalls() (findings []contract.Finding) {
	for _, failure := range r.Install.Failures {
		matters := r.ships(skill.IsPython) || len(r.Baseline.Imports) > 0
		if failure.Node {
			matters = r.ships(skill.IsNode)
		}
		f := contract.Finding{
			Kind: contract.KindInstallFailed, Severity: severity(matters && !failure.Machine), Subject: cmp.Or(failure.Name, failure.Dep),
			Message: fmt.Sprintf("%s could not be installed (%s): %s", failure.Dep, failure.Reason, failure.Detail),
			Fix:     fmt.Sprintf("Correct `%s` in %s, or remove it.", failure.Dep, failure.File),
			File:    failure.File, Line: failure.Line,
		}
		if failure.Machine {
			_, installedSince := r.venv.packages[failure.Name]
			f.Machine = !installedSince && (matters || r.stuck())
			f.Fix = "Nothing in the skill needs to change; verify it again where its dependencies can be installed."
		}
		findings = append(findings, f)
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
