package contract

import (
	"encoding/json"
	"testing"
)

func FuzzDecode(f *testing.F) {
	f.Add([]byte(`{"ARTIFACTS": ["a"], "steps": [{"exit_code": 1}], "outcome": "Done", "envelope": {"ok": true}}`))
	f.Add([]byte("\xff\xfe{\x00}\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		text, _ := DecodeText(data)
		if problems, _ := Decode(text, new(RunRecord)); len(problems) == 0 && !json.Valid([]byte(text)) {
			t.Errorf("%q was accepted", text)
		}
	})
}
