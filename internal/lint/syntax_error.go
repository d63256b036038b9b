package lint

import (
	"fmt"
	"slices"

	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
)

var syntaxError = rule{name: "syntax_error", check: func(f *facts, r *reporter) {
	for _, script := range f.Scripts {
		if script.Source == nil || script.Source.SyntaxError == nil {
			continue
		}
		fault := script.Source.SyntaxError
		if slices.ContainsFunc(script.Launchers, lang.OneOf(fault.Dialects...)) {
			continue
		}
		p := problem{
			kind:    finding.SyntaxError,
			at:      lineIn(script.Name, fault.Line),
			subject: script.Name,
			message: fmt.Sprintf("%s cannot parse %s: %s", fault.Parser, script.Name, fault.Problem),
			fix:     fault.Fix,
			certain: script.Documented && !fault.Unconfirmed,
		}
		if v := f.versions[script.Language]; v.stated.After(v.atHand) {
			p.certain = false
			p.fix = script.Language.Versions.Recheck(v.stated)
		}
		r.report(p)
	}
}}
