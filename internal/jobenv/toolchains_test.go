package jobenv

import (
	"context"
	"errors"
	"testing"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/python"
)

func TestAJobLocatesEveryLanguageThatNeedsIt(t *testing.T) {
	located := func(err error) *lang.Language {
		return &lang.Language{Locate: func(context.Context, string) (lang.Toolchain, error) {
			return lang.Toolchain{Interpreter: "/bin/toy"}, err
		}}
	}
	present := located(nil)
	absent := located(errors.New("it is not installed"))
	env := &Env{Dir: "/job"}
	toolchains := env.toolchains(t.Context(), lang.Set{python.Language, present, absent})
	if len(toolchains) != 2 || toolchains[present].Interpreter != "/bin/toy" {
		t.Errorf("got %v", toolchains)
	}
	if got := toolchains[python.Language].Prefix; got != "/job/venv" {
		t.Errorf("Python is in %s, not in the job", got)
	}
}
