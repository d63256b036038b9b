package evidence

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/lang/python"
	"skill-publish-verify/internal/sys/excerpt"
)

// venv is the job's venv after the run. Its maps are by normalised name.
type venv struct {
	packages map[string]python.Package
	// expected are the packages that the skill accounts for.
	expected map[string]bool
	// providers maps each top-level module to the packages that supply it.
	providers map[string][]string
}

func readVenv(env *jobenv.Env, b *Baseline) *venv {
	v := &venv{packages: python.Installed(env.PythonToolchain()), providers: map[string][]string{}}
	roots := slices.Clone(b.Promised.Python)
	for _, name := range slices.Sorted(maps.Keys(v.packages)) {
		_, before := b.Packages[name]
		if before || b.Promised.HasPython(name) || slices.Contains([]string{"pip", "setuptools", "wheel"}, name) || b.Promised.HasSource(v.packages[name].Source(), b.Dir) {
			roots = append(roots, lang.Requirement{Name: name})
		}
		for _, module := range v.packages[name].Modules() {
			v.providers[module] = append(v.providers[module], name)
		}
	}
	v.expected = v.closure(roots)
	return v
}

// closure returns the installed packages among the roots, and all that they need.
func (v *venv) closure(roots []lang.Requirement) map[string]bool {
	reached, done := map[string]bool{}, map[[2]string]bool{}
	for ; len(roots) > 0; roots = roots[1:] {
		r := roots[0]
		p, installed := v.packages[r.Name]
		for _, extra := range append([]string{""}, r.Extras...) {
			if key := [2]string{r.Name, extra}; installed && !done[key] {
				done[key], reached[r.Name] = true, true
				roots = append(roots, p.Requires[extra]...)
			}
		}
	}
	return reached
}

// supplies reports whether a package that the skill accounts for provides a module.
func (v *venv) supplies(module string) bool {
	return slices.ContainsFunc(v.providers[module], func(name string) bool { return v.expected[name] })
}

// changedPackages compares the venv with the baseline.
func (r *Run) changedPackages() (findings []contract.Finding) {
	v, b := r.venv, r.Baseline
	local := python.LocalModules(b.Tree)
	var added []string
	for _, name := range slices.Sorted(maps.Keys(v.packages)) {
		p := v.packages[name]
		if !v.expected[name] {
			added = append(added, name)
		} else if before, ok := b.Packages[name]; ok && before != p.Version {
			findings = append(findings, contract.Finding{
				Kind: contract.KindPackageChanged, Severity: severity(r.mendedByInstall(name)), Subject: p.Name,
				Message: fmt.Sprintf("%s went from %s to %s during the run", p.Name, before, p.Version),
				Fix:     fmt.Sprintf("If the skill needs that version, pin it: `%s==%s`.", p.Name, p.Version),
			})
		}
	}
	for _, name := range added {
		p := v.packages[name]
		f := contract.Finding{
			Kind: contract.KindPackageAdded, Severity: contract.SeverityWarning, Subject: p.Name,
			Message: fmt.Sprintf("the agent installed %s, which the skill neither declares nor says to install", p.Name),
			Fix:     "No change is needed if it was for the agent's own ends. Otherwise: " + python.DeclareFix(r.Install.Source, p.Name, true),
		}
		for _, module := range p.Modules() {
			if place, imported := b.Imports[module]; imported && !local[module] && !v.supplies(module) && !r.mayStandIn(module) {
				f.Severity, f.File, f.Line = contract.SeverityError, place.File, place.Line
				f.Message = fmt.Sprintf("the agent installed %s; the skill imports %s, and neither declares it nor says to install it", p.Name, module)
				f.Fix = python.DeclareFix(r.Install.Source, p.Name, true)
				break
			}
		}
		for _, program := range p.Programs() {
			if place := r.caller(program); f.Severity != contract.SeverityError && place.File != "" && !b.documents(program) && !r.installWasBlocked(python.Language) {
				f.Severity, f.File, f.Line, f.Fix = contract.SeverityError, place.File, place.Line, python.DeclareFix(r.Install.Source, p.Name, true)
				f.Message = fmt.Sprintf("the agent installed %s; the skill runs its program %s, and neither declares it nor says to install it", p.Name, program)
			}
		}
		// What only came along with another added package is not worth a finding of its own.
		cameAlong := slices.ContainsFunc(added, func(other string) bool {
			return other != name && v.needs(other, name) && !v.needs(name, other)
		})
		if f.Severity == contract.SeverityError || !cameAlong {
			findings = append(findings, f)
		}
	}
	return findings
}

// caller returns where a script that the agent ran starts a program.
func (r *Run) caller(program string) Place {
	name := regexp.QuoteMeta(program)
	inShell := regexp.MustCompile(`(?m)(?:^|[|&;(])[ \t]*` + name + `(?:[ \t]|$)`)
	inCode := regexp.MustCompile(`\b(?:run|call|check_call|check_output|Popen|system|exec\w*|spawn\w*)\(\s*\[?\s*f?["']` + name + `["' ]`)
	for _, step := range r.Steps {
		for _, script := range r.Baseline.Scripts(step.Argv) {
			text, pattern := r.Baseline.text(script), inCode
			if languages.All.IsShell(script) {
				pattern = inShell
			}
			if at := pattern.FindStringIndex(text); at != nil {
				return Place{script, excerpt.LineAt(text, at[0])}
			}
		}
	}
	return Place{}
}

func (v *venv) needs(dependent, name string) bool {
	return slices.ContainsFunc(v.packages[dependent].Requires[""], func(r lang.Requirement) bool { return r.Name == name })
}

// uninstalled returns what the skill promises and the venv lacks: all that could still supply a module.
func (r *Run) uninstalled() lang.Promised {
	return r.Baseline.Promised.python().Without(python.Among(r.venv.packages))
}

// mayStandIn reports whether a module would have come with a promised package
// that was never installed, so that the agent only took another way to it.
func (r *Run) mayStandIn(module string) bool {
	return python.Supplies(r.uninstalled(), module) == lang.Supplied || r.installWasBlocked(python.Language)
}
