package lint

import (
	"strings"

	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill/usage"
)

var outsideReference = rule{name: "outside_reference", check: func(f *facts, r *reporter) {
	for _, ref := range f.References {
		if ref.File != f.Main || ref.Foreign || ref.Made {
			continue
		}
		if ref.InSkill() || ref.Anchor == usage.Absolute || f.isNotRelied(ref) {
			continue
		}
		runs := runsCode(ref)
		switch {
		case f.InPlugin(ref.Name): // which missing_file checks
		case ref.Anchor == usage.NoPlugin && namesOneFile(ref):
			r.report(problem{
				kind:    finding.OutsideReference,
				at:      ref.Place,
				subject: ref.Text,
				message: ref.Text + " is in a plugin, and the skill is installed on its own",
				fix:     "Move or copy the file into the skill, or ship the skill in the plugin that has the file.",
				certain: runs,
			})
		case leavesSkill(ref, f.Folder) && namesOneFile(ref):
			r.report(problem{
				kind:    finding.OutsideReference,
				at:      ref.Place,
				subject: ref.Name,
				message: ref.Name + " is outside " + shipment(f) + ", which is installed on its own",
				fix:     "Move or copy the file into the skill; for further reading, link to a URL.",
				// A link is more often a "see also" than something that the work needs.
				certain: runs,
			})
		case ref.Anchor == usage.OtherSkill && runs && namesOneFile(ref):
			r.report(problem{
				kind:    finding.OutsideReference,
				at:      ref.Place,
				subject: ref.Text,
				message: ref.Text + " belongs to another skill, which a user may not have, or not in that place",
				fix:     "Copy the script into this skill, or say in SKILL.md which skill to install first.",
			})
		}
	}
}}

// isNotRelied reports whether the skill works without a file: it is a fallback, bad input, or a sample of notation.
func (f *facts) isNotRelied(ref usage.Reference) bool {
	p := f.passageAt(ref.Place)
	return p.isOptional() || p.explainsNotation(ref) || !runsCode(ref) && p.isBadSample()
}

func leavesSkill(ref usage.Reference, folder string) bool {
	comesBack := strings.HasPrefix(ref.Name, "../"+folder+"/")
	return ref.Escapes() && !isUsersPath(ref) && !comesBack
}

// isUsersPath reports whether a path is an argument of a command that does not start from the skill's folder.
func isUsersPath(ref usage.Reference) bool {
	return ref.Form == usage.AsArgument && ref.Anchor != usage.SkillDir
}

func runsCode(ref usage.Reference) bool {
	return ref.Form == usage.AsCommand && languages.All.IsCode(ref.Name)
}

// shipment says what a user installs.
func shipment(f *facts) string {
	if f.PluginRoot != "" {
		return "the plugin"
	}
	return "the skill"
}

func namesOneFile(ref usage.Reference) bool {
	return ref.Concrete() && (ref.Form == usage.InLink || hasExtension(ref.Name))
}
