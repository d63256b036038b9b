package rules

import (
	"cmp"
	"maps"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
)

// staticFindings returns what reading found before the run, as far as the run bears it out.
func staticFindings(in *inquiry) (findings []contract.Finding) {
	for _, f := range in.Skill.Static {
		kind, _ := finding.Lookup(f.Kind)
		language := languages.All.Of(in.Skill.Skill, f.File)
		if kind.About == finding.Package && language != nil {
			installedAs := in.Job.InstalledAs(f.Subject)
			origin := in.Skill.origin(language, f.File, f.Subject, installedAs)
			if origin.Supply == lang.Supplied { // a package that the skill promises has brought it
				continue
			}
			if installedAs != "" {
				f.Fix = origin.Fix
			}
			if in.installWasBlocked(language) { // what was kept out may have supplied it
				f.Severity = contract.SeverityWarning
			}
		}
		if f.Kind == finding.SyntaxError.Name && in.isRuledOut(language) {
			f.Severity = contract.SeverityWarning
		}
		findings = append(findings, f)
	}
	return findings
}

// linkCauses gives a repair the cause of the fault that it mends, and a
// divergence in a replay that of the only fault which can explain it.
func linkCauses(findings []contract.Finding) {
	inFile := map[string]string{}
	faults := map[string]bool{}
	for _, f := range findings {
		if !isError(f) || isConsequence(f) {
			continue
		}
		cause := finding.CauseOf(f)
		faults[cause] = true
		for _, file := range []string{f.Subject, f.File} {
			inFile[file] = cmp.Or(inFile[file], cause)
		}
	}
	for i, f := range findings {
		switch {
		case f.Kind == finding.SkillModified.Name && f.Subject != skill.FileName:
			findings[i].Cause = inFile[f.Subject]
		case f.Kind == finding.ReplayDiverged.Name && len(faults) == 1 && !f.Machine:
			findings[i].Cause = slices.Collect(maps.Keys(faults))[0]
		}
	}
}

func isConsequence(f contract.Finding) bool {
	return f.Kind == finding.SkillModified.Name || f.Kind == finding.ReplayDiverged.Name
}
