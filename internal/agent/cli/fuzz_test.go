package cli

import "testing"

func FuzzEvents(f *testing.F) {
	f.Add(`{"type":"assistant","message":{"content":[{"type":"tool_use","id":"1","input":{"command":"cat ../y"}}]}}`)
	f.Add(`{"type":"item.completed","item":{"type":"command_execution","command":"ls","exit_code":1}}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, p := range presets {
			var tr trace
			p.readEvent(&tr, []byte(text))
			if kindOf(p.classify(tr.problem, 1, text)) == 0 {
				t.Errorf("%s has no explanation", p.name)
			}
		}
	})
}
