package batch

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/testutil/seeded"
)

type sample struct {
	Items []struct {
		Text string `json:"text"`
	} `json:"items"`
}

func acceptSample(text string) (sample, error) {
	call := WithJSONReply(Call[sample]{}, func(*sample) []string { return nil })
	return call.Accept(agent.Reply{Text: text}, "")
}

func TestJSONIsFoundAmongRemarks(t *testing.T) {
	remarks := seeded.Soup(
		"Here it is:", "\n", "```json\n", "\n```", "{curly}", "{}", " ", "[1]", `{"retries": 3}`, `{"mode": fast}`, "{",
	)
	seeded.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text") + "```{"
		quoted, _ := json.Marshal(text)
		object := `{"items": [{"text": ` + string(quoted) + `}]}`
		got, err := acceptSample(remarks.Draw(t, "before") + object + remarks.Draw(t, "after"))
		if err != nil || len(got.Items) != 1 || got.Items[0].Text != text {
			t.Fatalf("got %v, %v", got, err)
		}
	})
}

func TestNoReplyIsGuessedAt(t *testing.T) {
	for _, text := range []string{
		`{"items": [{"text": "a"},]}`, `{"items": [{"text": "a"}`, `{"items": []} or {"items": [{"text": "a"}]}`, "none", "",
	} {
		if got, err := acceptSample(text); err == nil || err.Error() == "" {
			t.Errorf("%s gave %v", text, got)
		}
	}
}

func FuzzReplies(f *testing.F) {
	f.Add("Here {x} ```{\"items\": [{\"text\": \"a\"}]}```")
	f.Add("cd ..; cat /etc/x ../y")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := acceptSample(text); err == nil && !strings.Contains(text, "[") {
			t.Errorf("%q was accepted", text)
		}
		reply := agent.Reply{Tools: []agent.ToolCall{{Command: text}, {Path: text}}}
		for _, path := range PathsOutside(reply, "/workspace") {
			if disk.Within("/workspace", path) {
				t.Errorf("%s is not outside", path)
			}
		}
	})
}
