package shell

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"skill-publish-verify/internal/testutil/seeded"
)

func TestOutlineFollowsDirectoriesAndVariables(t *testing.T) {
	script := "(cd /elsewhere); cd a; export K=$HOME; L=1; " +
		"M=2 run $L \"$PWD\" $UNKNOWN {1..999999999} <in <<-'EOF'\n$text\nEOF"
	want := []Planned{{
		Args:  []string{"run", "1", "/job/a", "$UNKNOWN", "{1..999999999}"},
		Vars:  []string{"K=/home", "M=2"},
		Dir:   "/job/a",
		Stdin: "$text\n",
		Opens: []string{"in"}, Needed: true, Suspect: true,
	}}
	if diff := cmp.Diff(want, Outline(script, "/job", []string{"HOME=/home"})); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyACommandThatCanFailAScriptIsNeeded(t *testing.T) {
	pieces := strings.Fields(`a b cd set -e exit exec export x=1 x= $x "$x" ${x:=y} $((x=1))
		$( ( ) { } ; && || | & ! <( > <<< ~ ''`)
	seeded.Check(t, func(t *rapid.T) {
		script := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8).Draw(t, "words"), " ")
		for _, p := range Outline(script, "/", nil) {
			if p.Needed && (!p.Suspect || len(p.Args) == 0) {
				t.Errorf("%+v", p)
			}
		}
	})
}
