package agent

import (
	"strings"
	"testing"
)

func FuzzEventsAndReplies(f *testing.F) {
	f.Add(`{"type":"assistant","message":{"content":[{"type":"tool_use","id":"1","input":{"command":"cd ..; cat /etc/x ../y"}}]}}`)
	f.Add(`{"type":"item.completed","item":{"type":"command_execution","command":"ls","exit_code":1}}`)
	f.Add("Here {x} ```{\"items\": [{\"text\": \"a\"}]}```")
	f.Fuzz(func(t *testing.T, text string) {
		for _, p := range presets() {
			var tr trace
			p.read(&tr, []byte(text))
			if tr.Outside("/workspace"); troubleOf(p.explain(tr.problem, 1, text)) < 0 {
				t.Errorf("%s has no explanation", p.name)
			}
		}
		if _, err := acceptSample(text); err == nil && !strings.Contains(text, "[") {
			t.Errorf("%q was accepted", text)
		}
	})
}
