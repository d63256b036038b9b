package python

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
)

// Distribution returns the package that most likely provides a dotted module, and whether that is known or a guess.
func Distribution(module string) (name string, known bool) {
	parts := strings.Split(module, ".")
	leading := func(n int, separator string) string { return strings.Join(parts[:min(n, len(parts))], separator) }
	for _, prefix := range []string{leading(2, "."), parts[0]} {
		if names := distributions()[prefix]; names != nil {
			return names[0], true
		}
	}
	if (parts[0] == "google" || parts[0] == "azure") && len(parts) > 1 {
		return lang.Normalize(leading(3, "-")), false
	}
	return strings.ReplaceAll(parts[0], "_", "-"), false
}

// Supplies judges a top-level module by names alone.
func Supplies(promised lang.Promised, module string) lang.Supply {
	names := distributions()[module]
	if names == nil {
		names = []string{module}
	}
	if slices.ContainsFunc(names, promised.Lists) {
		return lang.Supplied
	}
	supply := lang.Unsupplied
	for _, r := range promised.Packages {
		supply = max(supply, suppliedBy(r, module))
	}
	return supply
}

// suppliedBy judges one requirement. A package that is not known to be small
// may bring any module but a well-known one that few depend on.
func suppliedBy(r lang.Requirement, module string) lang.Supply {
	name := r.Name
	if name == "" { // a repository or a folder
		name = lang.Normalize(strings.TrimSuffix(path.Base(r.Text), ".git"))
	}
	brings, small := pullsIn[name]
	switch {
	case provides(name, module), slices.Contains(strings.Fields(brings+" "+alsoBrings[name]), module):
		return lang.Supplied
	case len(r.Extras) > 0:
		return lang.MaybeSupplied
	case small:
		return lang.Unsupplied
	case r.Name == "", slices.Contains(oftenPulledIn, module), related(name, module), distributions()[module] == nil:
		return lang.MaybeSupplied
	}
	return lang.Unsupplied
}

// provides reports whether a distribution goes by a module's name, give or take the usual affixes.
func provides(distribution, module string) bool {
	name := lang.Normalize(module)
	known := distributions()[module]
	if known == nil {
		return withoutAffixes(distribution) == withoutAffixes(name) || strings.HasPrefix(distribution, name+"-")
	}
	if distribution == name && !isMisnomer(name) {
		return true
	}
	return slices.ContainsFunc(known, func(other string) bool { return lang.Normalize(other) == distribution })
}

func withoutAffixes(name string) string {
	name = strings.ReplaceAll(name, "-", "")
	for _, affix := range []string{"python", "py", "sdk", "client", "binary"} {
		if trimmed := strings.TrimSuffix(strings.TrimPrefix(name, affix), affix); len(trimmed) > 2 {
			name = trimmed
		}
	}
	return name
}

// related reports whether a distribution and a module look like parts of one project.
func related(distribution, module string) bool {
	first, _, _ := strings.Cut(lang.Normalize(module), "-")
	family, _, _ := strings.Cut(distribution, "-")
	if len(first) > 2 && strings.Contains(distribution, first) {
		return true
	}
	return len(family) > 3 && strings.HasPrefix(first, family)
}
