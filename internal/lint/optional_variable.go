package lint

import (
	"regexp"
	"slices"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/lazy"
)

var (
	assignsName = lazy.Regexp(`^\s*(?:(?:const|let|var|local|export) +)?([\w.]+)(?: *:[^=]+)? *=[^=]`)
	stopsWork   = lazy.Regexp(`(?i)\b(?:exit|raise|throw|die|error|fail\w*|required|must)\b`)
	// hasOtherWay matches the signs that what follows a test is for when it fails.
	hasOtherWay = lazy.Regexp(`\b(?:else|return)\b`)
)

// doesWithout reports whether a script works when a variable is not set: it asks whether there is a value before it
// uses one, and nowhere stops for want of it.
func (f *facts) doesWithout(script *lang.Script, v lang.Variable) bool {
	if v.Required {
		return false
	}
	text, _ := f.Read(script.Name)
	lines := f.linesOf(text)
	value := `(?:[\w.]+[(\[]["']|[\w.]+\.|"?\$\{?)?` + regexp.QuoteMeta(v.Name) + `\b`
	if assigned := assignsName().FindStringSubmatch(passage{lines: lines, index: v.Line - 1}.line()); assigned != nil {
		value = `(?:` + value + `|(?:"?\$\{?)?` + regexp.QuoteMeta(assigned[1]) + `\b)`
	}
	ifAbsent := regexp.MustCompile(`(?:\bnot +|! *|-z +|\bassert +)` + value + `|` + value + `(?: is None| ===? |:\?)`)
	ifPresent := regexp.MustCompile(`(?:\b(?:el)?if[ (]+(?:\w+ := )?|-n +)` + value + `|\b` + value + `(?::\+| \? | && )`)
	if slices.ContainsFunc(lines, ifAbsent.MatchString) {
		return false
	}
	const branchLength = 6
	isAsked := false
	for i, line := range lines {
		if !ifPresent.MatchString(line) {
			continue
		}
		branches := passage{lines: lines, index: i}.around(0, branchLength)
		if hasOtherWay().MatchString(branches) && stopsWork().MatchString(branches) {
			return false
		}
		isAsked = true
	}
	return isAsked
}
