package rules

import (
	"maps"
	"path"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
)

// strayFiles reports what appeared in the skill's folder and in the job's home.
func strayFiles(in *inquiry) []contract.Finding {
	var inSkill []string
	for _, change := range in.Changes {
		if change.Kind == Added && !in.isRepair(change) && !in.isBuilt(change.Name) {
			inSkill = append(inSkill, change.Name)
		}
	}
	inHome := slices.DeleteFunc(slices.Clone(in.Home), in.Skill.namesPlaceInHome)
	return slices.Concat(
		appeared(finding.WroteIntoSkill, inSkill, "the skill's folder",
			"Write to a folder that the user chooses: an installed skill may be read-only, and an update replaces it."),
		appeared(finding.WroteHome, inHome, "the home directory",
			"If the skill wrote that, and not a tool of the agent's: write to a folder that the user chooses, "+
				"or say in SKILL.md what is kept there."))
}

// isBuilt reports whether a new file is what installing the skill's own folder leaves there.
func (in *inquiry) isBuilt(name string) bool {
	return len(in.agentInstalls) > 0 && (strings.HasPrefix(name, "build/") || strings.Contains(name, ".egg-info/"))
}

// namesPlaceInHome reports whether the documents name a path in the home, or a folder of its own above it.
func (s *Skill) namesPlaceInHome(name string) bool {
	isShared := lang.OneOf(".config", ".local", ".local/share", "Library", "Library/Application Support")
	for ; name != "." && !isShared(name); name = path.Dir(name) {
		for _, home := range []string{"~/", "$HOME/", "${HOME}/", "$XDG_CONFIG_HOME/"} {
			if strings.Contains(s.Documents(), home+name) {
				return true
			}
		}
	}
	return false
}

// appeared returns a finding for each top-level entry among the names.
func appeared(kind *finding.Kind, names []string, where, fix string) (findings []contract.Finding) {
	groups := map[string][]string{}
	for _, name := range names {
		top, _, _ := strings.Cut(name, "/")
		groups[top] = append(groups[top], name)
	}
	for _, top := range slices.Sorted(maps.Keys(groups)) {
		found := newFinding(kind, top, skill.Place{})
		if len(groups[top]) == 1 {
			found.Subject = groups[top][0]
		}
		found.Message = someOf(groups[top]) + " appeared in " + where
		found.Fix = fix
		findings = append(findings, found)
	}
	return findings
}
