package lint

import (
	"skill-publish-verify/internal/finding"
)

var selfInstall = rule{name: "self_install", check: func(f *facts, r *reporter) {
	for _, install := range f.programs.SelfInstalls() {
		r.report(problem{
			kind:    finding.SelfInstall,
			at:      install.Place,
			subject: install.File,
			message: install.File + " installs packages into whichever " + install.Language.Name + " runs it",
			fix:     finding.SelfInstall.Fix,
		})
	}
}}
