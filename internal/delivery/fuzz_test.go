package delivery

import (
	"encoding/json"
	"strings"
	"testing"
)

func FuzzReportsAndEnvelopes(f *testing.F) {
	f.Add("## Usability score\n7\n**卡壳点**\n```\n{\"ok\": true} {\"a\": {")
	f.Add(factsBegin + "\n<!--")
	f.Fuzz(func(t *testing.T, text string) {
		for _, envelope := range Envelopes(text) {
			if !json.Valid(envelope) {
				t.Errorf("%s is no JSON", envelope)
			}
		}
		if report := WithFacts(WithoutFacts(text), "facts"); strings.Count(report, factsBegin) != 1 {
			t.Errorf("%q", report)
		}
	})
}
