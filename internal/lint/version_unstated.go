package lint

import (
	"cmp"
	"fmt"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill/stated"
)

var versionUnstated = rule{name: "version_unstated", check: func(f *facts, r *reporter) {
	for _, l := range languages.All {
		if l.Versions == nil || l.Versions.Unstated == nil {
			continue
		}
		if p, found := f.tooNew(l); found {
			r.report(p)
		}
	}
}}

// tooNew returns the feature that most needs a newer version than the skill asks for.
func (f *facts) tooNew(l *lang.Language) (problem, bool) {
	newest, file := newestFeature(f, l, f.Reaches)
	if file == "" {
		return problem{}, false
	}
	promised := oldestAllowed(f, l)
	oldest := cmp.Or(promised, f.versions[l].stated)
	if !newest.Since.After(cmp.Or(oldest, l.Versions.Oldest)) {
		return problem{}, false
	}
	fix := fmt.Sprintf("Put `compatibility: Needs %s %s or newer.` in the frontmatter.", l.Name, newest.Since)
	says := "the skill does not say so"
	if oldest != (lang.Version{}) {
		says = "the skill asks only for " + oldest.String()
		fix = fmt.Sprintf("Ask for %s %s or newer, wherever the skill says %s.", l.Name, newest.Since, oldest)
	}
	sure, sureFile := newestFeature(f, l, func(name string) bool { return f.Script(name).Documented })
	certain := promised != (lang.Version{}) && sure.Since.After(promised)
	if certain {
		newest = sure
		file = sureFile
	}
	return problem{
		kind:    l.Versions.Unstated,
		at:      lineIn(file, newest.Line),
		subject: newest.Since.String(),
		message: fmt.Sprintf("%s needs %s %s, and %s", newest.What, l.Name, newest.Since, says),
		fix:     fix,
		certain: certain,
	}, true
}

// oldestAllowed returns the oldest version that the skill says it works with. "Python 3" names none.
func oldestAllowed(f *facts, l *lang.Language) (oldest lang.Version) {
	if f.versions[l].stated == oldest { // which is quicker to tell
		return oldest
	}
	for i, span := range stated.VersionsOf(f.Skill, l).Range {
		if i == 0 || oldest.After(span.From) {
			oldest = span.From
		}
	}
	if !oldest.After(l.Versions.Break) {
		return lang.Version{}
	}
	return oldest
}

// newestFeature returns the first use of the newest feature in some of a language's scripts.
func newestFeature(f *facts, l *lang.Language, counts func(file string) bool) (newest lang.Feature, file string) {
	for _, script := range f.Survey(l).Scripts {
		for _, feature := range script.Source.Features {
			if feature.Since.After(newest.Since) && counts(script.Name) {
				newest = feature
				file = script.Name
			}
		}
	}
	return newest, file
}
