package agent

import (
	"encoding/json"
	"testing"

	"pgregory.net/rapid"

	"skill-publish-verify/internal/testutil/seeded"
)

type sample struct {
	Items []struct {
		Text string `json:"text"`
	} `json:"items"`
}

func acceptSample(text string) (sample, error) {
	return InJSON(Call[sample]{}, func(*sample) []string { return nil }).Accept(Reply{Text: text}, "")
}

func TestJSONIsFoundAmongRemarks(t *testing.T) {
	remarks := seeded.Soup("Here it is:", "\n", "```json\n", "\n```", "{curly}", "{}", " ", "[1]", `{"retries": 3}`, `{"mode": fast}`, "{")
	seeded.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text") + "```{"
		quoted, _ := json.Marshal(text)
		got, err := acceptSample(remarks.Draw(t, "before") + `{"items": [{"text": ` + string(quoted) + `}]}` + remarks.Draw(t, "after"))
		if err != nil || len(got.Items) != 1 || got.Items[0].Text != text {
			t.Fatalf("got %v, %v", got, err)
		}
	})
}

func TestNoReplyIsGuessedAt(t *testing.T) {
	for _, text := range []string{`{"items": [{"text": "a"},]}`, `{"items": [{"text": "a"}`, `{"items": []} or {"items": [{"text": "a"}]}`, "none", ""} {
		if got, err := acceptSample(text); err == nil || err.Error() == "" {
			t.Errorf("%s gave %v", text, got)
		}
	}
}
