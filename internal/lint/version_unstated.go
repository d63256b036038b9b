package lint

import (
	"cmp"
	"fmt"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
)

var versionUnstated = rule{name: "version_unstated", check: func(f *facts, r *reporter) {
	for _, l := range languages.All {
		newest, file := newestFeature(f, l)
		stated := f.versions[l].stated
		if l.Versions == nil || !newest.Since.After(cmp.Or(stated, l.Versions.Oldest)) {
			continue
		}
		says := "the skill does not say so"
		if stated != (lang.Version{}) {
			says = "the skill asks only for " + stated.String()
		}
		r.report(problem{
			kind:    l.Versions.Unstated,
			at:      lineIn(file, newest.Line),
			subject: newest.Since.String(),
			message: fmt.Sprintf("%s needs %s %s, and %s", newest.What, l.Name, newest.Since, says),
			fix:     fmt.Sprintf("Put `compatibility: Needs %s %s or newer.` in the frontmatter.", l.Name, newest.Since),
		})
	}
}}

// newestFeature returns the first use of the newest feature in a language's scripts.
func newestFeature(f *facts, l *lang.Language) (newest lang.Feature, file string) {
	for _, script := range f.Scripts {
		if script.Language != l || script.Source == nil {
			continue
		}
		for _, feature := range script.Source.Features {
			if feature.Since.After(newest.Since) {
				newest = feature
				file = script.Name
			}
		}
	}
	return newest, file
}
