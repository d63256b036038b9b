package lint

import (
	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill"
)

func badSymlink(c *checker) {
	for _, out := range c.LeftOut {
		if (out.Reason == skill.OutEscaping || out.Reason == skill.OutDangling) && !inNestedSkill(c.Tree, out.Path) {
			c.findings = append(c.findings, brokenLink(out.Path, out.Reason))
		}
	}
}

func brokenLink(name, reason string) contract.Finding {
	return contract.Finding{
		Kind: contract.KindBadSymlink, Severity: contract.SeverityError, Subject: name, File: name, Line: 1,
		Message: name + " is " + reason + ", so a user's copy will not have it",
		Fix:     "Put the file itself in its place, or make it a relative link to a file that the skill ships.",
	}
}
