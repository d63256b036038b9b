package lint

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"skill-publish-verify/contract"
)

const maxName = 64

func nameRules(c *checker) {
	name, at := c.text("name")
	if c.Front.Err != nil && name == "" {
		return // it may be in the part that cannot be read
	}
	name, folder := norm.NFKC.String(strings.TrimSpace(name)), norm.NFKC.String(c.Folder)
	if problem := nameProblem(name); problem != "" {
		c.report(contract.KindNameInvalid, false, at, "name", "the name "+problem, "Give `name:` lower-case letters, digits and single hyphens, and name the folder the same.")
	}
	if name != "" && name != folder {
		c.report(contract.KindNameMismatch, false, at, "name", fmt.Sprintf("the name is %q but the folder is %q, and some agents refuse that", name, folder), "Rename one to match the other.")
	}
}

func nameProblem(name string) string {
	switch {
	case name == "":
		return "is missing"
	case utf8.RuneCountInString(name) > maxName:
		return fmt.Sprintf("has more than %d characters", maxName)
	case name != strings.ToLower(name):
		return "has capital letters"
	case strings.HasPrefix(name, "-"), strings.HasSuffix(name, "-"):
		return "starts or ends with a hyphen"
	case strings.Contains(name, "--"):
		return "has two hyphens in a row"
	case strings.ContainsFunc(name, func(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsNumber(r) }):
		return "has characters other than letters, digits and hyphens"
	}
	return ""
}
