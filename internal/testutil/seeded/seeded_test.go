package seeded

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSoupIsTheSameEveryTime(t *testing.T) {
	draw := func() (texts []string) {
		Check(t, func(t *rapid.T) { texts = append(texts, Soup("<a>", "<b>").Draw(t, "text")) })
		return texts
	}
	first := draw()
	if !slices.Equal(first, draw()) {
		t.Error("two checks drew different inputs")
	}
	if all := strings.Join(first, ""); !strings.Contains(all, "<a>") || !strings.Contains(all, "<b>") {
		t.Errorf("a piece was never drawn: %q", first)
	}
}
