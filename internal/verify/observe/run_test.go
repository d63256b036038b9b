package observe

import (
	"strings"
	"testing"

	"skill-publish-verify/internal/jobenv"
)

func TestNoPieceOfASecretIsLeftAtACut(t *testing.T) {
	// The length does not divide that of the kept ends, so both cuts fall inside a copy.
	t.Setenv("KEY", strings.Repeat("Q", 37))
	log := Log(t.TempDir())
	env := &jobenv.Env{Dir: t.TempDir(), Vars: []string{"PATH=/usr/bin:/bin"}, Pass: []string{"KEY"}}
	if _, err := log.Run(t.Context(), env, Call{Argv: []string{"sh", "-c", `yes "$KEY" | head -n 5000`}}); err != nil {
		t.Fatal(err)
	}
	steps, err := log.Steps()
	if err != nil || len(steps) != 1 || !strings.Contains(steps[0].Stdout, "bytes cut") || strings.Contains(steps[0].Stdout, "Q") {
		t.Errorf("%d steps, %v", len(steps), err)
	}
}
