package rules

import (
	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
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

// staticCause returns the cause of what reading found of a kind about a subject, or "".
func (s *Skill) staticCause(kind *finding.Kind, subject string) string {
	for _, f := range s.Static {
		if f.Kind == kind.Name && f.Subject == subject {
			return finding.CauseOf(f)
		}
	}
	return ""
}
