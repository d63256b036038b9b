package agent

import (
	"encoding/json"
	"testing"

	"pgregory.net/rapid"

	"skill-publish-verify/internal/seeded"
)

func TestJSONIsFoundAmongRemarks(t *testing.T) {
	remarks := seeded.Soup("Here it is:", "\n", "```json\n", "\n```", "{curly}", "{}", " ", "[1]")
	seeded.Check(t, func(t *rapid.T) {
		object, _ := json.Marshal(map[string]map[string]string{"a": {"b": rapid.String().Draw(t, "text") + "```{"}})
		if got := jsonIn(remarks.Draw(t, "before") + string(object) + remarks.Draw(t, "after")); got != string(object) {
			t.Fatalf("got %q", got)
		}
	})
}

func TestAPartOfBrokenJSONIsNotTheReply(t *testing.T) {
	for _, text := range []string{`{"a": [{"b": 1},], "c": {"d": 1}}`, `{"a": {"b": 1}`, `{"draft": 1} No: {"a": `, "none"} {
		if got := jsonIn(text); json.Valid([]byte(got)) {
			t.Errorf("%s gave %s", text, got)
		}
	}
}
