package lint

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/pysrc"
	"skill-publish-verify/internal/skill"
)

// ignoredFile finds what works for the author only because of a file that git will not publish.
func ignoredFile(c *checker) {
	report := func(at place, name string) {
		c.report(contract.KindIgnoredFile, true, at, name, name+" is needed, but git ignores it, so users will not get it",
			fmt.Sprintf("Run `git add -f %s`, or narrow the pattern that `git check-ignore -v` shows.", name))
	}
	for _, r := range c.references {
		// Local settings and outputs are ignored on purpose, and the documents then say how they come to be.
		needed, _ := c.expects(r)
		needed = needed || r.file == c.Main && r.form == asCommand && r.inSkill() && !r.foreign && skill.IsCode(r.name)
		if needed && c.leftOut(r.name) == skill.OutIgnored && !c.hasCompiled(r.name) && !c.Document().AsksEdit(r.name) {
			report(r.place, r.name)
		}
	}
	for _, name := range c.scripts {
		if source := c.source(name); source != nil && c.documented[name] {
			for _, imp := range source.Imports {
				if ignored := c.ignoredModule(name, imp); ignored != "" && !imp.Optional && !c.Document().AsksEdit(ignored) {
					report(place{name, imp.Line}, ignored)
				}
			}
		}
	}
}

// ignoredModule returns the ignored file or package beside a script that one of its imports names, or "".
func (c *checker) ignoredModule(from string, imp pysrc.Import) string {
	name := path.Join(path.Dir(from), strings.ReplaceAll(imp.Module, ".", "/"))
	i := slices.IndexFunc(c.LeftOut, func(out contract.LeftOut) bool {
		module := strings.TrimSuffix(out.Path, ".py")
		return out.Reason == skill.OutIgnored && (module == name || strings.HasPrefix(name, module+"/"))
	})
	if _, known := skill.Distribution(imp.Module); i < 0 || known || pysrc.IsStandard(imp.Top()) {
		return ""
	}
	return c.LeftOut[i].Path
}
