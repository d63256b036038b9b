package lint

import (
	"fmt"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill"
)

// ignoredFile finds what works for the author only because of a file that git will not publish.
func ignoredFile(c *checker) {
	report := func(at place, name string) {
		c.report(contract.KindIgnoredFile, true, at, name, name+" is needed, but git ignores it, so users will not get it",
			fmt.Sprintf("Run `git add -f %s`, or narrow the pattern that `git check-ignore -v` shows.", name))
	}
	if c.MainIgnored {
		report(place{c.Main, 1}, c.Main)
	}
	for _, r := range c.references {
		// Local settings and outputs are ignored on purpose, and the documents then say how they come to be.
		needed, _ := c.expects(r)
		needed = needed || r.file == c.Main && r.form == asCommand && r.inSkill() && !r.foreign && skill.IsCode(r.name)
		if needed && c.leftOut(r.name) == skill.OutIgnored && !c.isBuilt(r.name) && !c.Document().AsksEdit(r.name) {
			report(r.place, r.name)
		}
	}
	for _, l := range c.loads {
		if c.leftOut(l.name) == skill.OutIgnored || c.leftOut(l.name+".js") == skill.OutIgnored {
			report(l.place, l.name)
		}
	}
}
