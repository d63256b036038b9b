package submission

import (
	"strings"
	"testing"
)

func FuzzReports(f *testing.F) {
	f.Add("## Usability score\n7\n**卡壳点**\n```\n{\"ok\": true} {\"a\": {")
	f.Add(factsBegin + "\n<!--")
	f.Fuzz(func(t *testing.T, text string) {
		if report := WithFacts(WithoutFacts(text), "facts"); strings.Count(report, factsBegin) != 1 {
			t.Errorf("%q", report)
		}
	})
}
