package rules

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
)

// missingFile explains a failure for want of a file. It returns no finding if the file is none of the skill's.
func (in *inquiry) missingFile(f failure) contract.Finding {
	if shipped := in.shippedElsewhere(f); shipped != "" {
		return in.assumedDirectory(f, shipped)
	}
	name := in.Skill.Named(f.subject, f.dir())
	if name == "" || in.Skill.Has(name) {
		return contract.Finding{}
	}
	found := newFinding(finding.MissingFile, name, f.at)
	if in.Skill.WhyLeftOut(name) == skill.OutTooLarge {
		found.Machine = true
		found.Message = name + " was left out of the job, since the plugin is too large to copy whole"
		found.Fix = "This is no fault of the skill's. Name the file in SKILL.md, and the job will have it."
		return found
	}
	found.Severity = contract.SeverityError
	found.Fix = "Add the file to the skill, or have SKILL.md say how to make it."
	if f.call == nil {
		// The agent ran a script that is not there. That is the skill's fault if its documents gave the command.
		for _, static := range in.Skill.Static {
			if static.Kind == finding.MissingFile.Name && static.Subject == name && languages.All.IsCode(name) {
				static.Severity = contract.SeverityError
				return static
			}
		}
		return contract.Finding{}
	}
	if dir := path.Dir(name); in.Skill.WhyLeftOut(dir) == skill.OutEmpty {
		found.Subject = dir
		found.Message = fmt.Sprintf("%s needs the folder %s, which is empty, so git does not publish it", f.at.File, dir)
		found.Fix = "Have the script make the folder, or commit a file in it."
		return found
	}
	// A script that stops in its own words has provided for the file's absence, as for settings that a user makes.
	if excuse, _ := in.blame(f); excuse != "" || f.call.ending != crashed || in.Skill.AsksEdit(name) {
		return in.asWarning(f)
	}
	if in.Skill.Mentions(path.Base(name)) && !in.Skill.expects(name) && !in.isSupplied(name) {
		return in.asWarning(f) // the documents speak of it as something that comes later
	}
	found.Message = fmt.Sprintf("%s died for want of %s, which the skill does not ship", f.at.File, name)
	return found
}

// asWarning returns the finding for a failure that is not the skill's fault, whatever its reason.
func (in *inquiry) asWarning(f failure) contract.Finding {
	found := in.scriptFailed(f)
	found.Severity = contract.SeverityWarning
	return found
}

// expects reports whether reading found that the skill should ship a file.
func (s *Skill) expects(name string) bool {
	return slices.ContainsFunc(s.Static, func(f contract.Finding) bool {
		return (f.Kind == finding.MissingFile.Name || f.Kind == finding.IgnoredFile.Name) && f.Subject == name
	})
}

// shippedElsewhere returns the published path that a failure looked for in another directory, or "".
func (in *inquiry) shippedElsewhere(f failure) string {
	dir := cmp.Or(f.dir(), in.Skill.JobDir)
	name := path.Clean(strings.TrimPrefix(f.subject, dir+"/"))
	if dir == in.Skill.Dir || name == "." || !in.Skill.Has(name) {
		return ""
	}
	return name
}

func (in *inquiry) assumedDirectory(f failure, name string) contract.Finding {
	found := newFinding(finding.CwdAssumed, name, f.at)
	found.Message = name + " was not found: that path works only from inside the skill's folder, and users work elsewhere"
	found.Fix = "Say in SKILL.md that its paths are relative to the folder that holds it."
	if f.at.Line > 0 {
		found.Fix = "Build the path from the script's own location (in Python, `Path(__file__).parent`)."
	}
	return found
}
