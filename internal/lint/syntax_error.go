package lint

import (
	"fmt"
	"slices"

	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill/stated"
	"skill-publish-verify/internal/sys/lazy"
)

var syntaxError = rule{name: "syntax_error", check: func(f *facts, r *reporter) {
	wantedOf := map[*lang.Language]lang.Range{}
	for l := range f.versions {
		wantedOf[l] = otherVersions(f, l)
	}
	for _, script := range f.Scripts {
		if script.Source == nil || script.Source.SyntaxError == nil {
			continue
		}
		fault := script.Source.SyntaxError
		launches := launchesOf(f, script)
		inDialect := func(l lang.Launch) bool { return l.Through(fault.Dialects...) }
		if slices.ContainsFunc(launches, inDialect) || fault.IfStarted && len(launches) == 0 {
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
		if wanted := wantedOf[script.Language]; wanted != nil {
			p.certain = false
			p.fix = script.Language.Versions.Recheck(wanted)
		}
		r.report(p)
	}
}}

// launchesOf returns the ways in which the documents start a script, or another of its language that may load it.
func launchesOf(f *facts, script *lang.Script) (launches []lang.Launch) {
	loads := lazy.Map(func(entry string) bool {
		started := f.Script(entry)
		return started != nil && started.Language == script.Language && f.Sources.MaybeLoaded(entry)[script.Name]
	})
	for _, launch := range f.Survey(script.Language).Launches() {
		if loads(launch.Script) {
			launches = append(launches, launch)
		}
	}
	return launches
}

// otherVersions returns the versions of a language that the skill is for, if it was parsed with another.
func otherVersions(f *facts, l *lang.Language) lang.Range {
	v := f.versions[l]
	if v.atHand == (lang.Version{}) || l.Versions.Recheck == nil {
		return nil
	}
	if allowed := stated.VersionsOf(f.Skill, l).Range; !allowed.Allows(v.atHand) {
		return allowed
	}
	if v.stated.After(v.atHand) { // it may be no need, but the code was written with it
		return lang.Range{{From: v.stated}}
	}
	return nil
}
