package shell

import (
	"slices"
	"strings"
	"testing"
)

func TestWithout(t *testing.T) {
	drop := func(c Command) []int {
		if i := slices.Index(c.Args, "bad"); i >= 0 {
			return []int{i}
		}
		return nil
	}
	for script, want := range map[string]string{
		"bad >file && run 'a b'":      "true && run 'a b'",
		"install good bad; run":       "install good\nrun",
		"bad <<E\ntext\nE\nrun":       "true\n\nrun",
		"bash -lc 'bad && run' | cat": "bash -lc 'true && run' | cat",
		"run   untouched":             "run   untouched",
		"bad; bad":                    "",
	} {
		got := ""
		if argv := Without([]string{"sh", "-c", script}, drop); argv != nil {
			got = argv[2]
		}
		if !slices.Equal(strings.Fields(got), strings.Fields(want)) {
			t.Errorf("%q: %q", script, got)
		}
	}
}
