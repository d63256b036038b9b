package python

import (
	"cmp"

	"skill-publish-verify/internal/lang"
)

func (pip) Import(survey *lang.Survey, _, module, installedAs string) lang.Origin { // SKELETON: per file
	top := TopLevel(module)
	distribution, known := Distribution(module)
	return lang.Origin{
		Name:     top,
		Standard: IsStandard(top),
		Local:    LocalModules(survey.Skill.Tree)[top],
		Supply:   Supplies(survey.Promised(), top),
		Fix:      DeclareFix(declared(survey.Skill).source, cmp.Or(installedAs, distribution), known || installedAs != ""),
	}
}

func (pip) Provider(*lang.Survey, string, string) (lang.Provider, bool) {
	return lang.Provider{}, false
} // SKELETON
