package lint

import (
	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/skill"
)

var badSymlink = rule{name: "bad_symlink", check: func(f *facts, r *reporter) {
	for _, out := range f.LeftOut {
		if skill.IsBadLink(out.Reason) && !f.InNestedSkill(out.Path) {
			r.report(brokenLink(out))
		}
	}
}}

func brokenLink(link contract.LeftOut) problem {
	return problem{
		kind:    finding.BadSymlink,
		at:      lineIn(link.Path, 1),
		subject: link.Path,
		message: link.Path + " is " + link.Reason + ", so a user's copy will not have it",
		fix:     "Put the file itself in its place, or make it a relative link to a file that the skill ships.",
	}
}
