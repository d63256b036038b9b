package python

import (
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/lazy"
)

var (
	// The version is left for the installer to judge, so that a typo in it is
	// reported as a failed install and not passed over as prose.
	namedRequirement = lazy.Regexp(`^([A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?)\s*` +
		`(?:\[([\w\s,.-]*)\])?\s*((?:\(\s*)?[<>=!~^].*|[@;].*)?$`)
	locatedPackage = lazy.Regexp(`^(?:(?:git|hg|svn|bzr)\+\w+://|https?://|file:|\.{1,2}(?:/|$|\[)|/)\S*` +
		`(?:\s+;.*|;\s.*)?$|` +
		`^[\w./+-]+\.(?:whl|tar\.gz|tar\.bz2|tgz|zip)(?:\[[\w,.-]*\])?(?:\s*;.*)?$`)
	eggName        = lazy.Regexp(`[#&]egg=([\w.-]+)|(?:^|/)([\w.]+)-\d[^/]*\.whl$`)
	optionOrEscape = lazy.Regexp(`[\s\pZ]-|[\x00-\x08\x0a-\x1f\x{85}\x{2028}\x{2029}]|\\$`)
)

// ParseRequirement reads one dependency. It refuses prose, and anything that an
// installer could take for an option.
func ParseRequirement(text string) (lang.Requirement, bool) {
	r := lang.Requirement{Text: strings.TrimSpace(text)}
	if optionOrEscape().MatchString(r.Text) {
		return r, false
	}
	if locatedPackage().MatchString(r.Text) && r.Text[0] != '-' {
		location, _, conditional := strings.Cut(r.Text, ";")
		location = strings.TrimSpace(location)
		r.Conditional = conditional
		if match := eggName().FindStringSubmatch(location); match != nil {
			r.Name = lang.Normalize(match[1] + match[2])
		}
		if _, extras, ok := strings.Cut(location, "["); ok {
			r.Extras = splitExtras(strings.TrimSuffix(extras, "]"))
		}
		return r, true
	}
	match := namedRequirement().FindStringSubmatch(r.Text)
	if match == nil {
		return r, false
	}
	r.Name = lang.Normalize(match[1])
	r.Conditional = strings.Contains(match[3], ";")
	r.Extras = splitExtras(match[2])
	return r, true
}

func splitExtras(list string) (extras []string) {
	for extra := range strings.SplitSeq(list, ",") {
		if name := strings.TrimSpace(extra); name != "" {
			extras = append(extras, lang.Normalize(name))
		}
	}
	return extras
}

// versionSpec turns the version in a name-to-version table into a specifier.
func versionSpec(version string) string {
	switch {
	case version == "" || version == "*":
		return ""
	case version[0] >= '0' && version[0] <= '9':
		return "==" + version
	case version[0] == '^' || version[0] == '~' && !strings.HasPrefix(version, "~="):
		return poetrySpec(version)
	}
	return version
}
