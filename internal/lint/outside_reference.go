package lint

import (
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill"
)

func outsideReference(c *checker) {
	for _, r := range c.references {
		if r.file != c.Main || r.foreign || r.made || !r.concrete() || !fileExtension().MatchString(r.name) && r.form != inLink {
			continue
		}
		runs := r.form == asCommand && skill.IsCode(r.name)
		switch {
		case r.escapes() && (r.form != asArgument || r.anchor == skillDir) && !strings.HasPrefix(r.name, "../"+c.Folder+"/"):
			// A link is more often a "see also" than something that the work needs.
			c.report(contract.KindOutsideReference, runs, r.place, r.name, r.name+" is outside the skill, which is installed on its own",
				"Move or copy the file into the skill; for further reading, link to a URL.")
		case r.anchor == otherSkill && runs:
			c.report(contract.KindOutsideReference, false, r.place, r.text, r.text+" belongs to another skill, which a user may not have, or not in that place",
				"Copy the script into this skill, or say in SKILL.md which skill to install first.")
		}
	}
}
