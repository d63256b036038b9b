package evidence

import (
	"maps"
	"slices"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/python"
	"skill-publish-verify/internal/verify/rules"
)

// venv is the job's venv after the run. Its maps are by normalised name.
type venv struct {
	packages map[string]python.Package
	// expected are the packages that the skill accounts for.
	expected map[string]bool
	// providers maps each top-level module to the packages that supply it.
	providers map[string][]string
}

var isInstaller = lang.OneOf("pip", "setuptools", "wheel")

func readVenv(env *jobenv.Env, b *Baseline, promised lang.Promised) *venv {
	v := &venv{packages: python.Installed(env.PythonToolchain()), providers: map[string][]string{}}
	roots := slices.Clone(promised.Packages)
	for _, name := range slices.Sorted(maps.Keys(v.packages)) {
		p := v.packages[name]
		_, before := b.Packages[name]
		if before || promised.Has(name) || isInstaller(name) || python.PromisesSource(promised, p.Source(), b.Dir) {
			roots = append(roots, lang.Requirement{Name: name})
		}
		for _, module := range p.Modules() {
			v.providers[module] = append(v.providers[module], name)
		}
	}
	v.expected = v.closure(roots)
	return v
}

// closure returns the installed packages among the roots, and all that they need.
func (v *venv) closure(roots []lang.Requirement) map[string]bool {
	reached := map[string]bool{}
	done := map[[2]string]bool{}
	for ; len(roots) > 0; roots = roots[1:] {
		r := roots[0]
		p, installed := v.packages[r.Name]
		for _, extra := range append([]string{""}, r.Extras...) {
			if key := [2]string{r.Name, extra}; installed && !done[key] {
				done[key] = true
				reached[r.Name] = true
				roots = append(roots, p.Requires[extra]...)
			}
		}
	}
	return reached
}

func (v *venv) hasPackage(l *lang.Language, name string) bool {
	_, installed := v.packages[name]
	return installed && l == python.Language
}

func (v *venv) hasModule(module string) bool { return len(v.providers[module]) > 0 }

// isExpected reports whether a package that the skill accounts for provides a top-level module.
func (v *venv) isExpected(module string) bool {
	return slices.ContainsFunc(v.providers[module], func(name string) bool { return v.expected[name] })
}

func (v *venv) installedAs(module string) string {
	top := python.TopLevel(module)
	if !v.hasModule(top) || v.isExpected(top) {
		return ""
	}
	return v.packages[v.providers[top][0]].Name
}

// changed returns the packages that the skill does not account for, and those whose version changed.
func (v *venv) changed(b *Baseline) (all []rules.Package) {
	names := slices.Sorted(maps.Keys(v.packages))
	for _, name := range names {
		p := v.packages[name]
		change := rules.Package{Language: python.Language, Name: p.Name, Before: b.Packages[name], After: p.Version}
		switch {
		case !v.expected[name]:
			change.Modules = slices.DeleteFunc(p.Modules(), v.isExpected)
			change.Programs = p.Programs()
			change.NeededBy = slices.DeleteFunc(slices.Clone(names), func(other string) bool {
				return v.expected[other] || !v.needs(other, name) || v.needs(name, other)
			})
			all = append(all, change)
		case change.Before != "" && change.Before != change.After:
			all = append(all, change)
		}
	}
	return all
}

func (v *venv) needs(dependent, name string) bool {
	return slices.ContainsFunc(v.packages[dependent].Requires[""], func(r lang.Requirement) bool {
		return r.Name == name
	})
}
