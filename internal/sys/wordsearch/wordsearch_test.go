package wordsearch

import "testing"

func TestIndex(t *testing.T) {
	for _, c := range []struct {
		text, word string
		want       [3]int // by Exact, AnyCase and Flag
	}{
		{"IMPORTANT: set PORT", "PORT", [3]int{15, 15, 15}},
		{"the port", "PORT", [3]int{-1, 4, 4}},
		{"Docker-based", "docker", [3]int{-1, 0, -1}},
		{"--dry-run --dry", "--dry", [3]int{0, 0, 10}},
		{"jq_x jq2", "jq", [3]int{-1, -1, -1}},
		{"用jq来", "jq", [3]int{3, 3, 3}},
		{"ba a a", "a a", [3]int{3, 3, 3}},
		{"a", "", [3]int{-1, -1, -1}},
	} {
		for rule, want := range c.want {
			if got := Rule(rule).Index(c.text, c.word); got != want {
				t.Errorf("rule %d finds %q in %q at %d, want %d", rule, c.word, c.text, got, want)
			}
		}
	}
}
