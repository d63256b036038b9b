package skill

import (
	"strings"

	"skill-publish-verify/internal/sys/lazy"
)

// Requirement is one Python dependency.
type Requirement struct {
	// Text is what an installer is given. It never starts with an option, but for "-e PATH".
	Text string `json:"text"`
	// Name is the normalised name of the distribution; "" for a bare path or URL.
	Name   string   `json:"name,omitempty"`
	Extras []string `json:"extras,omitempty"`
	// Conditional is set if an environment marker may rule it out on this platform.
	Conditional bool `json:"conditional,omitempty"`
	// InSentence is set if it is from an install line with no code markup, where any word may be taken for a package.
	InSentence bool     `json:"in_sentence,omitempty"`
	Hashes     []string `json:"-"`
	File       string   `json:"file,omitempty"`
	Line       int      `json:"line,omitempty"`
}

var (
	// The version is left for the installer to judge, so that a typo in it is
	// reported as a failed install and not passed over as prose.
	namedRequirement = lazy.Regexp(`^([A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?)\s*(?:\[([\w\s,.-]*)\])?\s*((?:\(\s*)?[<>=!~^].*|[@;].*)?$`)
	locatedPackage   = lazy.Regexp(`^(?:(?:git|hg|svn|bzr)\+\w+://|https?://|file:|\.{1,2}(?:/|$|\[)|/)\S*$|^[\w./+-]+\.(?:whl|tar\.gz|zip)$`)
	eggName          = lazy.Regexp(`[#&]egg=([\w.-]+)|(?:^|/)([\w.]+)-\d[^/]*\.whl$`)
	nameSeparators   = lazy.Regexp(`[-_.]+`)
	optionOrEscape   = lazy.Regexp(`[\s\pZ]-|[\x00-\x08\x0a-\x1f\x{85}\x{2028}\x{2029}]|\\$`)
)

// Normalize returns a distribution's name in the form that compares equal (PEP 503).
func Normalize(name string) string {
	return strings.ToLower(nameSeparators().ReplaceAllString(name, "-"))
}

// ParseRequirement reads one dependency. It refuses prose, and anything that an
// installer could take for an option.
func ParseRequirement(text string) (Requirement, bool) {
	r := Requirement{Text: strings.TrimSpace(text)}
	if optionOrEscape().MatchString(r.Text) {
		return r, false
	}
	if locatedPackage().MatchString(r.Text) && r.Text[0] != '-' {
		if m := eggName().FindStringSubmatch(r.Text); m != nil {
			r.Name = Normalize(m[1] + m[2])
		}
		return r, true
	}
	m := namedRequirement().FindStringSubmatch(r.Text)
	if m == nil {
		return r, false
	}
	r.Name, r.Conditional = Normalize(m[1]), strings.Contains(m[3], ";")
	for extra := range strings.SplitSeq(m[2], ",") {
		if extra = strings.TrimSpace(extra); extra != "" {
			r.Extras = append(r.Extras, Normalize(extra))
		}
	}
	return r, true
}
