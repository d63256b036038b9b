package lazy

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"skill-publish-verify/internal/testutil/seeded"
)

var letters = []string{"a", "A", "k", "K", "\u212a", "s", "\u017f", "é", "É", "❌", " ", "\n", "\ufffd", "ak", "sa"}

func drawPattern(t *rapid.T, depth int) string {
	if depth == 0 {
		others := []string{`\b`, `^`, `$`, `.`, `\w`, `[ak]`, `[^a]`, `(?m:^)`, `(?m:$)`, `\B`, ``}
		return rapid.SampledFrom(append(others, letters...)).Draw(t, "atom")
	}
	forms := []string{"%s%s", "%s%s", "(?:%s|%s)", "(%s)?%s", "(?:%s)+%s", "%s(?:%s)*", "(?i:%s%s)", "(?:%s){0,2}%s"}
	return fmt.Sprintf(rapid.SampledFrom(forms).Draw(t, "form"), drawPattern(t, depth-1), drawPattern(t, depth-1))
}

// finder has the methods that Pattern has of its own.
type finder interface {
	MatchString(string) bool
	FindString(string) string
	FindStringIndex(string) []int
	FindStringSubmatch(string) []string
	FindAllString(string, int) []string
	FindAllStringSubmatchIndex(string, int) [][]int
	ReplaceAllString(string, string) string
	ReplaceAllStringFunc(string, func(string) string) string
}

func answers(f finder, text string) []any {
	return []any{
		f.MatchString(text), f.FindString(text), f.FindStringIndex(text), f.FindStringSubmatch(text),
		f.FindAllString(text, 2), f.FindAllStringSubmatchIndex(text, -1),
		f.ReplaceAllString(text, "-"), f.ReplaceAllStringFunc(text, strings.ToUpper),
	}
}

func TestPatternAnswersAsRegexpDoes(t *testing.T) {
	texts := rapid.SliceOfN(rapid.SliceOfN(rapid.SampledFrom(append(letters, "\xff")), 0, 12), 30, 30)
	seeded.Check(t, func(t *rapid.T) {
		p := MustCompile(drawPattern(t, rapid.IntRange(1, 3).Draw(t, "depth")))
		for _, pieces := range texts.Draw(t, "texts") {
			text := strings.Join(pieces, "")
			got := answers(p, text)
			want := answers(p.Regexp, text)
			if !reflect.DeepEqual(got, want) {
				t.Fatalf("%q on %q: got %v, want %v", p, text, got, want)
			}
		}
	})
}

func TestTextWithoutTheLiteralsIsNotSearched(t *testing.T) {
	for pattern, text := range map[string]string{
		`(?i)\binstall(?:ation|ing)?\b`:        "Instant answers",
		`(?i)\b(?:don'?t|deprecated|bad\w+)|❌`: "Do no harm",
		`[\w-]+\.md\b`:                         "notes.txt",
		`pip +install`:                         "npm install, or pip",
	} {
		for _, window := range MustCompile(pattern).windows(text) {
			t.Errorf("%s would be run on %q", pattern, window)
		}
	}
}
