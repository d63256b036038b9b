package corpus

import (
	"regexp"
	"strings"
)

// Find locates a quote in the section, and returns its offsets in the section's text.
// Only its white space may differ, since a model will join the lines of a paragraph.
func (s Section) Find(quote string) (start, end int, found bool) {
	words := strings.Fields(quote)
	if len(words) == 0 || len(quote) > 4*maxSection {
		return 0, 0, false
	}
	exact := strings.TrimSpace(quote)
	if at := strings.Index(s.Text, exact); at >= 0 {
		return at, at + len(exact), true
	}
	for i, word := range words {
		words[i] = regexp.QuoteMeta(word)
	}
	pattern, err := regexp.Compile(strings.Join(words, `[\s\p{Z}]+`))
	if err != nil { // the quote is not UTF-8
		return 0, 0, false
	}
	if at := pattern.FindStringIndex(s.Text); at != nil {
		return at[0], at[1], true
	}
	return 0, 0, false
}
