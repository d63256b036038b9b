package shell

import (
	"slices"
	"strings"
	"testing"
)

func TestInstall(t *testing.T) {
	for line, want := range map[string]string{
		"sudo -H pip3 install -U -i https://example.com a 'b[x]>=1'": "a b[x]",
		"venv/bin/python -I -m pip -q install a":                     "a",
		"uv uv pip install --python 3.12 a":                          "a",
		"uv run --with a,b --with=c run.py --with d":                 "a b c",
		"npm i -g @scope/a@2 b":                                      "@scope/a b",
		"pip install git+https://example.com/a.git":                  "",
		"pip show a":       "no",
		"uv run run.py":    "no",
		"echo pip install": "no",
	} {
		commands, _ := Parse(line)
		names := []string{"no"}
		if in, ok := commands[0].Install(); ok {
			names = nil
			for _, i := range in.Packages {
				names = append(names, PackageNames(commands[0].Args[i])...)
			}
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s: %q", line, got)
		}
	}
}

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
