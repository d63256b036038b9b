package lint

import (
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/skill/programs"
)

var undeclaredProgram = rule{name: "undeclared_program", check: func(f *facts, r *reporter) {
	for _, call := range f.programs.Undeclared() {
		r.report(problem{
			kind:    finding.UndeclaredProgram,
			at:      call.Place,
			subject: call.Program,
			message: call.File + " runs " + call.Program + ", which is not stock and which no document names",
			fix:     programs.DeclareFix(call.Program),
			certain: call.Certain,
		})
	}
}}
