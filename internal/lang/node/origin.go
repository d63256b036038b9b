package node

import (
	"slices"

	"skill-publish-verify/internal/lang"
)

func (npm) Import(survey *lang.Survey, _, module, _ string) lang.Origin { // SKELETON: per file
	name := PackageOf(module)
	origin := lang.Origin{Name: name, Standard: slices.Contains(builtIn, name), Fix: DeclareFix(name)}
	if survey.Promised().Has(name) {
		origin.Supply = lang.Supplied
	}
	return origin
}

func (npm) Provider(*lang.Survey, string, string) (lang.Provider, bool) {
	return lang.Provider{}, false
} // SKELETON
