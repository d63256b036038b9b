package lint

import (
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill/usage"
)

var brokenImport = rule{name: "broken_import", check: func(f *facts, r *reporter) {
	if len(f.Scripts) == 0 {
		return
	}
	for _, b := range f.Document(f.Main).Blocks {
		if !b.Code {
			continue
		}
		l := languages.All.OfFence(b.Language)
		if l == nil || l.CheckExample == nil || usage.SkipOf(b) != "" {
			continue
		}
		for _, imp := range l.CheckExample(f.Survey(l), b) {
			r.report(problem{
				kind:    finding.BrokenImport,
				at:      lineIn(f.Main, imp.Line),
				subject: imp.Subject,
				message: "this import fails: " + imp.Problem,
				fix:     imp.Fix,
			})
		}
	}
}}
