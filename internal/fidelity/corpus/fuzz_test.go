package corpus

import (
	"slices"
	"strings"
	"testing"
)

func FuzzSections(f *testing.F) {
	f.Add("---\na: b\n---\nIntro\n# A\n## B\ntext\n```\n# c\n```\nD\nE\n===\nmore", "text")
	f.Fuzz(func(t *testing.T, text, quote string) {
		end := 0
		for _, s := range (Document{"a.md", text}).Sections() {
			if s.Start < end || !strings.HasPrefix(text[s.Start:], s.Text) {
				t.Fatalf("%+v", s)
			}
			end = s.Start + len(s.Text)
			from, to, found := s.Find(quote)
			if found && !slices.Equal(strings.Fields(s.Text[from:to]), strings.Fields(quote)) {
				t.Fatalf("%q was taken for %q", s.Text[from:to], quote)
			}
		}
	})
}
