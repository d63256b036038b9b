//go:build live

package lint_test

import (
	"fmt"
	"testing"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/python/venv"
	"skill-publish-verify/internal/lint"
	"skill-publish-verify/internal/testutil/skilltest"
)

func TestLiveCodeIsParsedByThePythonThatItIsFor(t *testing.T) {
	usual, err := venv.Find(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	const needed = ">=3.12"
	allowed := lang.ParseRange(needed)
	if chosen := venv.FindAllowed(t.Context(), usual, allowed); !allowed.Allows(chosen.LangVersion()) {
		t.Skip("this machine has no Python " + needed)
	}
	text := fmt.Sprintf("---\nname: demo\ndescription: x\ncompatibility: Python %s\n---\n`python3 a.py`\n", needed)
	s := skilltest.Load(t, text, "a.py", "type X = int\n")
	result, err := lint.Run(t.Context(), []string{s.Dir}, lint.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range result.Skills[0].Findings {
		if f.Kind == "syntax_error" {
			t.Error(f.Message)
		}
	}
}
