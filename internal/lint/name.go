package lint

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"skill-publish-verify/internal/finding"
)

const maxName = 64

var skillName = rule{name: "name", check: func(f *facts, r *reporter) {
	written, at := f.fieldText("name")
	if f.Front.Err != nil && written == "" {
		return // it may be in the part that cannot be read
	}
	name := norm.NFKC.String(strings.TrimSpace(written))
	if name == "" {
		r.report(problem{
			kind:    finding.NameInvalid,
			at:      at,
			subject: "name",
			message: "the frontmatter has no name as text, so installers pass over the skill",
			fix:     fmt.Sprintf("Write `name: %q`.", f.Folder),
			certain: true,
			edits:   f.supplyName(),
		})
		return
	}
	if reason := whyInvalid(name); reason != "" {
		r.report(problem{
			kind:    finding.NameInvalid,
			at:      at,
			subject: "name",
			message: "the name " + reason,
			fix:     "Give `name:` lower-case letters, digits and single hyphens, and name the folder the same.",
		})
	}
	if folder := norm.NFKC.String(f.Folder); name != folder {
		r.report(problem{
			kind:    finding.NameMismatch,
			at:      at,
			subject: "name",
			message: fmt.Sprintf("the name is %q but the folder is %q, and some agents refuse that", name, folder),
			fix:     "Rename one to match the other.",
		})
	}
}}

func whyInvalid(name string) string {
	switch {
	case utf8.RuneCountInString(name) > maxName:
		return fmt.Sprintf("has more than %d characters", maxName)
	case name != strings.ToLower(name):
		return "has capital letters"
	case strings.HasPrefix(name, "-"), strings.HasSuffix(name, "-"):
		return "starts or ends with a hyphen"
	case strings.Contains(name, "--"):
		return "has two hyphens in a row"
	case strings.ContainsFunc(name, isForbiddenInName):
		return "has characters other than letters, digits and hyphens"
	}
	return ""
}

func isForbiddenInName(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsNumber(r) }
