package python

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
)

func (pip) Refused(survey *lang.Survey) []lang.Refusal {
	s := survey.Skill
	var refusals []lang.Refusal
	for _, m := range manifests(s) {
		if isOwn(s, m) {
			refusals = append(refusals, m.refusedIn(survey)...)
		}
	}
	for _, name := range s.Files {
		base := path.Base(name)
		if isRequirementsFile(base) && base != requirementsTxt && !skill.IsSample(name) &&
			strings.Contains(survey.Instructions(), "-r "+name) {
			refusals = append(refusals, readRequirements(s, name).refusedIn(survey)...)
		}
	}
	for _, script := range survey.Scripts {
		block := readBlock(s, script.Name)
		if block == nil {
			continue
		}
		for _, refusal := range block.refusals {
			refusal.Avoidable = !isBlockRead(survey, script)
			refusals = append(refusals, refusal)
		}
	}
	return refusals
}

// isBlockRead reports whether following the documents may have uv read a script's block.
func isBlockRead(survey *lang.Survey, script *lang.Script) bool {
	isAnothers := func(l lang.Launch) bool { return l.Script != script.Name }
	launches := slices.DeleteFunc(slices.Clone(survey.Launches()), isAnothers)
	if len(launches) == 0 {
		return script.Documented
	}
	return slices.ContainsFunc(launches, func(l lang.Launch) bool { return l.Through("uv") && readUVRun(l).readsBlock })
}
