package lint

import (
	"fmt"
	"strings"

	"skill-publish-verify/contract"
)

func assumedInstallPath(c *checker) {
	for _, r := range c.references {
		if r.file == c.Main && r.anchor == installed && r.form != inLink && c.Has(r.name) && !c.Entries[r.name].IsDir() && !r.foreign && homeIn(r.text) == nil {
			folder := strings.TrimSuffix(r.text, r.name)
			c.report(contract.KindAssumedInstallPath, false, r.place, folder, fmt.Sprintf("the skill is taken to be in %s, and each agent installs it somewhere else", folder),
				fmt.Sprintf("Write `%s`, and say that paths are relative to the folder that holds SKILL.md.", r.name))
		}
	}
}
