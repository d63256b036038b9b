package shell

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"skill-publish-verify/internal/testutil/seeded"
)

func TestJoinThenParse(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		word := seeded.Soup("'", `"`, " ", "$x", `\`, "\n", "*", "#", "~", ";").Filter(func(s string) bool {
			return !strings.ContainsAny(s, "\x00\r\ufffd")
		})
		argv := append([]string{"run"}, rapid.SliceOfN(word, 0, 4).Draw(t, "args")...)
		if commands, err := Parse(Join(argv)); err != nil || len(commands) != 1 || !slices.Equal(commands[0].Args, argv) {
			t.Fatalf("%s: %v, %v", Join(argv), commands, err)
		}
	})
}

func TestParseExample(t *testing.T) {
	for text, want := range map[string]string{
		"$ tool <input file> -o out \\\n  --fast # why": "1:[tool {input_file} -o out --fast]",
		"it's prose (really\n!pip install a | tee log":  "2:[pip install a] 2:[tee log]",
		"for f in *; do\n  run \"$f\" ${DIR}/x\ndone":   "2:[run $f ${DIR}/x]",
	} {
		var got []string
		for _, c := range ParseExample(text) {
			got = append(got, fmt.Sprintf("%d:%v", c.Line, c.Args))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: %v", text, got)
		}
	}
}
