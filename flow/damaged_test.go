package flow_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
)

func stateOf(dir string) string { return filepath.Join(flow.PrivateDir(dir), "state.json") }

func overwrite(text string) func(string) error {
	return func(path string) error { return os.WriteFile(path, []byte(text), 0o600) }
}

// listedAs returns the state that List gives the only job beside dir, or "".
func listedAs(t *testing.T, dir string) contract.JobState {
	t.Helper()
	jobs, err := flow.List(t.Context(), filepath.Dir(dir))
	must(t, err)
	if len(jobs) == 0 {
		return ""
	}
	return jobs[0].State
}

func TestADamagedJobIsListedAndRemovedUnlessItRuns(t *testing.T) {
	for name, damage := range map[string]func(string) error{
		"truncated":  func(path string) error { return os.Truncate(path, 40) },
		"empty":      overwrite(""),
		"zeros":      overwrite("\x00\x00\x00\xff"),
		"no fields":  overwrite("{}"),
		"null":       overwrite("null"),
		"wrong type": overwrite(`{"format_version": 1, "flow": []}`),
		"missing":    os.Remove,
	} {
		t.Run(name, func(t *testing.T) {
			job, err := threeSteps(proceed).Start(t.TempDir(), trail{})
			must(t, err)
			dir := job.Dir()
			must(t, damage(stateOf(dir)))
			if got := listedAs(t, dir); got != contract.JobRunning {
				t.Errorf("while locked, it is %q", got)
			}
			must(t, job.Close())
			if got := listedAs(t, dir); got != contract.JobDamaged {
				t.Errorf("it is %q", got)
			}
			if _, err := flow.Open(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "is damaged") {
				t.Errorf("opening gave %v", err)
			}
			must(t, flow.Remove(t.Context(), dir, func(string) {}))
			if left, _ := os.ReadDir(filepath.Dir(dir)); len(left) > 0 {
				t.Errorf("left %v", left)
			}
		})
	}
}

func TestRemoveRefusesARunningJobWithADamagedState(t *testing.T) {
	job, err := threeSteps(proceed).Start(t.TempDir(), trail{})
	must(t, err)
	defer job.Close()
	must(t, os.Truncate(stateOf(job.Dir()), 0))
	err = flow.Remove(t.Context(), job.Dir(), func(string) { t.Error("it was released") })
	if err == nil || contract.AsError(err).Code != contract.CodeLocked {
		t.Errorf("got %v", err)
	}
}

func TestWhatOnlyLooksLikeADamagedJobStays(t *testing.T) {
	for name, state := range map[string]string{
		"notes":                           "",
		"old-verify-300101-000000-abcdef": `{"format_version": 1, "flow": "verify", "no`,
		"verify-300101-000000-abcdef":     `{"format_version": 2, "flo`,
	} {
		dir := filepath.Join(t.TempDir(), name)
		must(t, os.MkdirAll(flow.PrivateDir(dir), 0o700))
		must(t, overwrite(state)(stateOf(dir)))
		if got := listedAs(t, dir); got != "" {
			t.Errorf("%s is listed as %s", name, got)
		}
		if flow.Remove(t.Context(), dir, func(string) {}) == nil {
			t.Errorf("%s was removed", name)
		}
	}
}
