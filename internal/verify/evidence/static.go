package evidence

import (
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/lang/python"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/verify/observe"
)

// staticFindings returns what preflight found by reading, as the run bears it
// out: a doubtful missing file is certain once a step has failed for want of it,
// and an import is sound once a package that the skill promises has supplied it.
func (r *Run) staticFindings() (findings []contract.Finding) {
	for _, f := range r.Baseline.Findings {
		switch f.Kind {
		case contract.KindUndeclaredImport:
			if r.venv.supplies(f.Subject) {
				continue
			}
			if len(r.venv.providers[f.Subject]) == 1 {
				distribution, known := r.distributionOf(f.Subject)
				f.Fix = python.DeclareFix(r.Install.Source, distribution, known)
			}
			if r.installWasBlocked(python.Language) { // what was kept out may have supplied it
				f.Severity = contract.SeverityWarning
			}
		case contract.KindMissingFile:
			if r.failedFor(f.Subject) {
				f.Severity = contract.SeverityError
			}
		}
		findings = append(findings, f)
	}
	return findings
}

// failedFor reports whether a step tried to run a script and found it missing.
func (r *Run) failedFor(script string) bool {
	return languages.All.IsCode(script) && slices.ContainsFunc(r.Steps, func(s observe.Step) bool {
		runs := slices.ContainsFunc(shell.Commands(s.Argv), func(c shell.Command) bool {
			call, ok := languages.All.Invocation(c)
			return ok && strings.HasSuffix(call.Script, script)
		})
		return runs && slices.ContainsFunc(notFoundLine().FindAllString(s.Output(), 20), func(line string) bool { return strings.Contains(line, script) })
	})
}
