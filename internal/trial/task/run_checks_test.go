package task

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sync/semaphore"

	"skill-publish-verify/internal/sys/proc"
)

func TestACheckThatCannotStartKeepsNoPermit(t *testing.T) {
	r := &Runner{commands: semaphore.NewWeighted(1)}
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	tmp := filepath.Join(file, "tmp")
	if _, err := r.runCommand(t.Context(), Task{}, Check{Cmd: "true"}, t.TempDir(), tmp, ""); err == nil {
		t.Fatal("a directory was made below a file")
	}
	if !r.commands.TryAcquire(1) {
		t.Error("the next check would wait forever")
	}
}

func TestAStoredCheckSaysWhetherItLackedItsProgram(t *testing.T) {
	for stored, want := range map[string]bool{
		`{"exit_code": 127}`:                       true,
		`{"exit_code": 1, "detail": "exit 127"}`:   false,
		`{"detail": "exit 127\nsh: x: not found"}`: true,
		`{"detail": "there is no out.txt"}`:        false,
	} {
		var c checkResult
		if err := json.Unmarshal([]byte(stored), &c); err != nil || c.lacksProgram() != want {
			t.Errorf("%s: got %t, %v", stored, c.lacksProgram(), err)
		}
	}
}

func TestAProgramThatDidNotStartPassesNoCheck(t *testing.T) {
	wantsFailure := Check{ExpectExitZero: new(false)}
	for code, want := range map[int]bool{0: false, 1: true, proc.ExitCannotRun: false, proc.ExitNotFound: false} {
		if got := wantsFailure.acceptsExit(code); got != want {
			t.Errorf("exit %d: got %t", code, got)
		}
	}
}
