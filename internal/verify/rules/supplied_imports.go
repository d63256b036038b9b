package rules

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
)

// suppliedImports reports the imports of the skill's code that worked only
// because of something that the agent installed or set, wherever it put that.
func suppliedImports(in *inquiry) (findings []contract.Finding) {
	bySkill := in.installedBySkill()
	seen := map[lang.Load]bool{}
	// didWithout has the modules whose absence a call has survived.
	didWithout := map[string]bool{}
	for _, c := range in.calls {
		for _, load := range c.Loads {
			at := in.Skill.placeOf(c, load.By)
			if load.File == "" && in.worked(c) {
				didWithout[load.Module] = true
			}
			if load.File == "" || at.File == "" || c.language() == nil || seen[load] {
				continue
			}
			seen[load] = true
			imp, _ := in.Skill.importAt(at)
			isChosen := slices.Contains(c.top.ScriptArgs, load.Module)
			if imp.Optional || didWithout[load.Module] || isChosen || skill.IsSample(at.File) {
				continue
			}
			if found, ok := in.suppliedImport(c.language(), at, load, bySkill); ok {
				findings = append(findings, found)
			}
		}
	}
	return findings
}

func (in *inquiry) suppliedImport(
	l *lang.Language, at skill.Place, load lang.Load, bySkill map[string]bool,
) (contract.Finding, bool) {
	if provider, ok := in.Job.Provider(l, at.File, load.File); ok {
		origin := in.Skill.origin(l, at.File, load.Module, provider.Name)
		if origin.Name == "" { // it was imported by its path
			origin = in.Skill.origin(l, at.File, provider.Name, provider.Name)
		}
		isPromised := provider.Accounted || origin.Supply == lang.Supplied || bySkill[lang.Normalize(provider.Name)]
		return in.addedForImport(provider.Name, origin, at), !isPromised && !in.installWasBlocked(l)
	}
	origin := in.Skill.origin(l, at.File, load.Module, "")
	wasInVenv := disk.Within(filepath.Join(in.Skill.JobDir, jobenv.VenvDir), load.File)
	if wasInVenv && !in.Job.HasModule(origin.Name) && len(in.agentInstalls) > 0 { // the agent has removed it again
		return in.addedForImport(origin.Name, origin, at), origin.Supply == lang.Unsupplied
	}
	if load.Through == "" || in.Skill.Mentions(load.Through) || hasWord(in.Skill.scriptsText(), load.Through) {
		return contract.Finding{}, false
	}
	found := newFinding(finding.MissingModule, cmp.Or(origin.Name, load.Module), at)
	found.Severity = contract.SeverityError
	found.Message = fmt.Sprintf("%s found %s only because the agent set %s, and no document asks for that",
		at.File, load.Module, load.Through)
	found.Fix = origin.Fix
	if origin.Local {
		found.Fix = ownModuleFix
	}
	return found, origin.Supply != lang.Supplied
}

// scriptsText returns the text of the skill's documented shell scripts, which may set variables for the others.
func (s *Skill) scriptsText() string {
	var all strings.Builder
	for _, script := range s.Scripts {
		if script.Documented && script.IsShell() {
			all.WriteString(s.text(script.Name) + "\n")
		}
	}
	return all.String()
}
