package python

import (
	"strings"

	"skill-publish-verify/internal/sys/lazy"
)

const (
	markerOperand = `(?:"[^"]*"|'[^']*'|(?:python|platform|os|sys|implementation)[_.]\w+|extras?|dependency_groups)`
	markerTest    = `[(\s]*` + markerOperand + `\s*(?:[<>]=?|===?|[!~]=|in|not\s+in)\s*` + markerOperand + `[)\s]*`
	// exactVersion is a version to the letter of PEP 440.
	exactVersion = `v?(?:\d+!)?\d+(?:\.\d+)*(?:[-_.]?(?:a|b|c|rc|alpha|beta|pre|preview)[-_.]?\d*)?` +
		`(?:-\d+|[-_.]?(?:post|rev|r)[-_.]?\d*)?(?:[-_.]?dev[-_.]?\d*)?(?:\+[a-z\d]+(?:[-_.][a-z\d]+)*)?`
	pep440Version = `v?\d[\w.!+-]*`
)

var (
	marker       = lazy.Regexp(`^` + markerTest + `(?:(?:and|or)` + markerTest + `)*$`)
	validVersion = lazy.Regexp(`(?i)^\s*` + exactVersion + `\s*$`)
	validClause  = lazy.Regexp(`(?i)^(?:===.*|(?:[<>]=?|[=!~]=)\s*` + exactVersion + `|[=!]=\s*v?[\d.!]+\.\*)$`)
	// looseClause is what pip took for a clause of a version before 24.1, and strictClause what uv takes.
	looseClause  = lazy.Regexp(`^(?:(?:[<>]=?|===?|!=)\s*[^\s;)]*|~=\s*\S+\.\S+|)$`)
	strictClause = lazy.Regexp(`^(?:(?:[<>]=?|===?|[!~]=)\s*` + pep440Version + `|[=!]=\s*[\d.]+\*|)$`)
)

// whyRefused says why no installer takes an entry as a requirement, or returns "".
// What only some of them refuse is left for the one at hand to judge, unless strict asks for uv's view.
func whyRefused(entry string, strict bool) string {
	r, ok := ParseRequirement(entry)
	named := namedRequirement().FindStringSubmatch(r.Text)
	switch {
	case !ok, named == nil && strict:
		return "it is not a requirement, such as `name` or `name>=1.0`"
	case named == nil, strings.HasPrefix(named[3], "@"):
		return ""
	case isPythonItself().MatchString(r.Name):
		return "Python itself is no package that can be installed"
	}
	version, condition, _ := strings.Cut(named[3], ";")
	if !isVersionSpec(strings.Trim(version, "() \t"), strict) {
		return "its version is not of a form such as `==1.0` or `>=1.0,<2`"
	}
	if strings.TrimSpace(condition) != "" && !marker().MatchString(condition) {
		return "what follows the semicolon is not a marker, such as `python_version < \"3.11\"`"
	}
	return ""
}

var isPythonItself = lazy.Regexp(`^python(?:3(?:-\d+)?)?$`)

func isVersionSpec(spec string, strict bool) bool {
	form := looseClause()
	if strict {
		form = strictClause()
	}
	for clause := range strings.SplitSeq(spec, ",") {
		if !form.MatchString(strings.TrimSpace(clause)) {
			return false
		}
	}
	return true
}
