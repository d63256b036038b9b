package lint

import (
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang/languages"
)

var refusedManifest = rule{name: "refused_manifest", check: func(f *facts, r *reporter) {
	for _, l := range languages.All {
		if l.Ecosystem == nil {
			continue
		}
		survey := f.Survey(l)
		for _, refusal := range l.Ecosystem.Refused(survey) {
			// It is worded as a failed install is, so that a run which finds both reports one.
			found := refusal.Failure().Finding(false)
			r.report(problem{
				kind:    finding.InstallFailed,
				at:      refusal.Place,
				subject: found.Subject,
				message: found.Message,
				fix:     found.Fix,
				certain: !refusal.Avoidable && (l.ShippedIn(f.Tree) || len(survey.Scripts) > 0),
			})
		}
	}
}}
