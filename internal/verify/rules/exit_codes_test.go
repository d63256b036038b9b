package rules

import (
	"slices"
	"testing"
)

func TestExplainedExits(t *testing.T) {
	for text, want := range map[string][]int{
		"It exits 1 when it has remarks.":                                 {1},
		"Exits with code `2` on a finding, and with status 3 or 4 if not": {2, 3, 4},
		"Exit codes: 0 clean, 1 findings; 2 bad input":                    {0, 1, 2},
		"## Exit codes\n\n| Code | Meaning |\n|---|---|\n| 3 | late |\n":  {3},
		"Exit codes:\n\n- `0`: fine\n- **5** - slow\n\n# Next\n- 6: no":   {0, 5},
		"It exits non-zero if a link is dead.":                            {anyFailure},
		"退出码为 1 表示有问题":                                                    {1},
		"Exit code 0 means success.\n\n1. Read the output.\n2) Go on":     {0},
		"Check the status of step 1.":                                     nil,
	} {
		var got []int
		for status, explained := range explainedExits(text) {
			if explained {
				got = append(got, status)
			}
		}
		slices.Sort(got)
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}
