package smoke

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/verify/observe"
)

// play runs steps in a job that has the one published file skill/data, and returns what each printed or its Skip.
func play(t *testing.T, timeout time.Duration, steps ...Step) (said []string) {
	t.Helper()
	dir := t.TempDir()
	private := filepath.Join(dir, ".job")
	log := observe.Log(filepath.Join(private, "steps"))
	for _, folder := range []string{string(log), filepath.Join(dir, "skill")} {
		if err := os.MkdirAll(folder, 0o755); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(filepath.Join(dir, "skill/data"), []byte("shipped"), 0o644); err != nil {
		t.Fatal(err)
	}
	env := &jobenv.Env{Dir: dir, Vars: []string{"PATH=" + os.Getenv("PATH")}, Ledger: jobenv.LedgerIn(private)}
	plan := Plan{Steps: steps, Published: []string{"skill/data"}}
	stage := Stage{Env: env, Log: log, Timeout: timeout, Untraced: true, Status: func(string) {}}
	if err := plan.Play(t.Context(), stage); err != nil {
		t.Fatal(err)
	}
	observed, _ := log.Steps(env)
	output := map[string]string{}
	for _, step := range observed {
		output[step.ID] = strings.TrimSpace(step.Stdout)
	}
	for _, step := range plan.Steps {
		said = append(said, step.Skip+output[step.Observed])
	}
	return said
}

func TestCommandsShareTheJobButNotTheirDamage(t *testing.T) {
	said := play(t, 0,
		Step{Purpose: SetUp, Shell: "printf +built >> skill/data"},
		Step{Shell: "rm -r skill; echo good", Saves: "out/a"},
		Step{Shell: "cat skill/data; echo other > skill/data; exit 1", Saves: "out/a"},
		Step{Shell: "cat skill/data out/a"},
		Step{Shell: "true", Built: "skill/dist/cli.js"})
	want := "|good|shipped+built|shipped+builtgood|no step has built cli.js"
	if got := strings.Join(said, "|"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAScriptIsNotWaitedForAgainAndAgain(t *testing.T) {
	serve := Step{Shell: "exec sleep 60", Script: "serve.sh"}
	said := play(t, 200*time.Millisecond, serve, serve, serve, serve)
	if got, want := strings.Join(said, "|"), "|||serve.sh keeps running out of time"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOutputIsAppended(t *testing.T) {
	said := play(t, 0,
		Step{Shell: "printf a", Saves: "f"}, Step{Shell: "printf b", Saves: "f", Appends: true}, Step{Shell: "cat f"})
	if got, want := strings.Join(said, "|"), "a|b|ab"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyAResultIsPipedOn(t *testing.T) {
	said := play(t, 0,
		Step{Shell: "echo rows", Saves: "a"}, Step{Shell: "cat < a", Piped: "a"},
		Step{Shell: "echo no such key", Saves: "b"}, Step{Shell: "cat < b && echo end", Piped: "b"})
	if got, want := strings.Join(said, "|"), "rows|rows|no such key|end"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestALinkDoesNotLeadAWriteIntoTheRunnersFolder(t *testing.T) {
	said := play(t, 0, Step{Shell: "ln -s .job out; echo x", Saves: "out/a"}, Step{Shell: "cat .job/a"})
	if got, want := strings.Join(said, "|"), "x|"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
