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
		runs := ref.Form == usage.AsCommand && languages.All.IsCode(ref.Name)
		switch {
		case leavesSkill(ref, f.Folder) && namesOneFile(ref):
			r.report(problem{
				kind:    finding.OutsideReference,
				at:      ref.Place,
				subject: ref.Name,
				message: ref.Name + " is outside the skill, which is installed on its own",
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

func leavesSkill(ref usage.Reference, folder string) bool {
	// A command's other arguments are the user's own files, unless they start from the skill's folder.
	isUsers := ref.Form == usage.AsArgument && ref.Anchor != usage.SkillDir
	comesBack := strings.HasPrefix(ref.Name, "../"+folder+"/")
	return ref.Escapes() && !isUsers && !comesBack
}

func namesOneFile(ref usage.Reference) bool {
	return ref.Concrete() && (ref.Form == usage.InLink || hasExtension(ref.Name))
}
