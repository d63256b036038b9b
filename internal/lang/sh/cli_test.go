package sh

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/testutil/seeded"
)

func TestNoScriptRefusesAPlaceholderForAllItsArguments(t *testing.T) {
	statement := rapid.SampledFrom([]string{
		"shift", "exit 1", `f "$@"`, `f() { f "$@"; }`, "a=$1", "b=${2:?}", "a=", "local a", `[ -z "$a" ] && exit 1`,
		"[ $# -lt 2 ] && f", "case $a in x) b=${3:?};; ''|*) exit 1;; esac", "case $1 in esac", "set -- a",
		"while getopts a:b o; do case $o in *) exit 1;; esac; done",
		"while (($#)); do case $1 in -a) shift 2;; --b=*|c) ;; *) exit 1;; esac; done",
	})
	seeded.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(statement, 0, 8).Draw(t, "statements"), "\n")
		tree, err := shell.Tree(text)
		if err != nil {
			t.Fatal(err)
		}
		cli := readCLI(text, tree)
		if cli == nil {
			return
		}
		if found := cli.Match([]lang.Word{{Text: "$ARGUMENTS", Open: true, Many: true}}).Mismatches; len(found) > 0 {
			t.Fatalf("got %+v", found)
		}
	})
}
