package runs

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"skill-publish-verify/internal/testutil/seeded"
)

func TestEveryCallHasAWordAndALineOfItsScript(t *testing.T) {
	soup := seeded.Soup("a ", "\n", "|| ", "&& ", "| ", "sudo ", "-u ", "xargs ", "eval ", "bash -c ", "'", "$A ", "A=",
		"f() { ", "; }", "f ", `"$@" `, "command ", "-v ", "[ -x ", "exec ", "source ", `"" `, "find -exec ", "$(", ")")
	seeded.Check(t, func(t *rapid.T) {
		text := soup.Draw(t, "text")
		var r Recorder
		r.Script(text)
		for _, call := range r.Programs().Calls {
			if len(call.Args) == 0 || call.Line < 1 || call.Line > strings.Count(text, "\n")+1 {
				t.Fatalf("%+v", call)
			}
		}
	})
}
