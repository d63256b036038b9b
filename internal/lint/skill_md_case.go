package lint

import (
	"fmt"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill"
)

func skillMDCase(c *checker) {
	if c.Main != skill.FileName {
		c.report(contract.KindSkillMDCase, true, place{c.Main, 1}, c.Main, "the file is named "+c.Main+", which agents on Linux do not find",
			fmt.Sprintf("Run `git mv %s SKILL.md`.", c.Main))
	}
}
