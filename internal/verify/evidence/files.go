package evidence

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
)

// changedFiles compares the published files with the baseline.
func (r *Run) changedFiles() (findings []contract.Finding) {
	b := r.Baseline
	for _, name := range b.Tree.Files {
		before, now := b.Files[name], sumOf(filepath.Join(b.Dir, name))
		f := contract.Finding{Kind: contract.KindSkillModified, Subject: name, File: name}
		switch {
		case now.Hash != before.Hash && !r.Repairs(name, false):
			continue
		case now.Hash == "" && before.Hash != "":
			f.Message = name + " was removed during the run, and SKILL.md does not ask for that"
			f.Fix = "Remove the file from the skill, or keep the skill from deleting it."
		case now.Hash != before.Hash:
			f.Message = name + " was changed during the run, and SKILL.md does not ask for that"
			f.Fix = "Make the same change in the skill (verify with --keep to compare the two), or have SKILL.md ask for it."
		case now.Executable && !before.Executable && r.Repairs(name, true):
			f.Message = name + " was made executable during the run, and SKILL.md does not ask for that"
			f.Fix = fmt.Sprintf("Run `chmod +x %s` and commit that, or have SKILL.md call it through its interpreter.", name)
		default:
			continue
		}
		isScript := path.Ext(name) == "" && (before.Executable || now.Executable || strings.HasPrefix(b.text(name), "#!"))
		matters := languages.All.IsCode(name) || isScript || languages.All.IsManifest(name) || name == skill.FileName
		f.Severity = severity(matters && (now.Hash != before.Hash || !r.chmodWasIdle(name)))
		findings = append(findings, f)
	}
	return findings
}

// newFiles reports what appeared in the skill and in the job's home, a finding for each top-level entry.
func (r *Run) newFiles() (findings []contract.Finding) {
	inSkill := slices.DeleteFunc(filesBelow(r.Baseline.Dir), func(name string) bool {
		_, before := r.Baseline.Files[name]
		if !before && r.Repairs(name, false) {
			findings = append(findings, contract.Finding{
				Kind: contract.KindMissingFile, Severity: contract.SeverityError, Subject: name, File: name,
				Message: "the agent supplied " + name + ", which the skill needs and does not ship",
				Fix:     "Add the file to the skill, or have SKILL.md say how to make it.",
			})
			return true
		}
		return before
	})
	for _, place := range []struct {
		kind       contract.Kind
		names      []string
		where, fix string
	}{
		{contract.KindWroteIntoSkill, inSkill, "the skill's folder", "Write to a folder that the user chooses: an installed skill may be read-only, and an update replaces it."},
		{contract.KindWroteHome, filesBelow(filepath.Join(r.Env.Dir, jobenv.HomeDir)), "the home directory", "If the skill wrote that, and not a tool of the agent's: write to a folder that the user chooses, or say in SKILL.md what is kept there."},
	} {
		groups := map[string][]string{}
		for _, name := range place.names {
			top, _, _ := strings.Cut(name, "/")
			groups[top] = append(groups[top], name)
		}
		for _, top := range slices.Sorted(maps.Keys(groups)) {
			names, subject := groups[top], top
			if len(names) == 1 {
				subject = names[0]
			}
			findings = append(findings, contract.Finding{
				Kind: place.kind, Severity: contract.SeverityWarning, Subject: subject, Message: someOf(names) + " appeared in " + place.where, Fix: place.fix,
			})
		}
	}
	return findings
}
