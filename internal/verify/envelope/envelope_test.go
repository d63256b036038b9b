package envelope

import (
	"encoding/json"
	"testing"

	"pgregory.net/rapid"

	"skill-publish-verify/internal/testutil/seeded"
)

func TestEnvelopeIsFoundAfterAnyLog(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		noise := seeded.Soup("{", "}", "{x}", `{"a": 1}`, "'", "\n", "50%", "{'ok': True}").Draw(t, "noise")
		want := rapid.Bool().Draw(t, "ok")
		envelope, _ := json.MarshalIndent(map[string]any{"ok": want, "data": map[string]bool{"ok": !want}}, "", rapid.SampledFrom([]string{"", " "}).Draw(t, "indent"))
		found := Find(noise + "\ndone: " + string(envelope) + "\n[{\"ok\": 1}] bye {")
		if len(found) == 0 || *OK(found[len(found)-1]) != want {
			t.Fatalf("found %s", found)
		}
	})
}

func FuzzFind(f *testing.F) {
	f.Add("7\n```\n{\"ok\": true} {\"a\": {")
	f.Fuzz(func(t *testing.T, text string) {
		for _, envelope := range Find(text) {
			if !json.Valid(envelope) {
				t.Errorf("%s is no JSON", envelope)
			}
		}
	})
}
