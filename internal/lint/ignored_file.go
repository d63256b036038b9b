package lint

import (
	"slices"

	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/usage"
)

// ignoredFile finds what works for the author only because of a file that git will not publish.
var ignoredFile = rule{name: "ignored_file", check: func(f *facts, r *reporter) {
	report := func(at skill.Place, name string) {
		r.report(problem{
			kind:    finding.IgnoredFile,
			at:      at,
			subject: name,
			message: name + " is needed, but git ignores it, so users will not get it",
			fix:     "Run `git add -f " + name + "`, or narrow the pattern that `git check-ignore -v` shows.",
		})
	}
	isIgnored := func(name string) bool { return f.WhyLeftOut(name) == skill.OutIgnored }

	if f.MainIgnored {
		report(lineIn(f.Main, 1), f.Main)
	}
	for _, ref := range f.References {
		if !isIgnored(ref.Name) {
			continue
		}
		// Local settings and outputs are ignored on purpose, and the documents then say how they come to be.
		needed := f.expects(ref) != unexpected || ref.File == f.Main && runsOwnCode(ref)
		if needed && f.shouldShip(ref.Name) {
			report(ref.Place, ref.Name)
		}
	}
	for _, file := range f.absent {
		if slices.ContainsFunc(file.names, isIgnored) {
			report(file.at, file.names[0])
		}
	}
}}

func runsOwnCode(ref usage.Reference) bool {
	return ref.Form == usage.AsCommand && ref.InSkill() && !ref.Foreign && languages.All.IsCode(ref.Name)
}
