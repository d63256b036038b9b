package recording

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestPathFor(t *testing.T) {
	for casePath, want := range map[string]string{
		"cases/a.json":         "cases/recordings/a.json",
		"evals/evals.json#2":   "evals/recordings/evals-2.json",
		"evals/evals.json#a/b": "evals/recordings/evals-a%2Fb.json",
	} {
		if got := PathFor(casePath); got != want {
			t.Errorf("PathFor(%q) = %q, want %q", casePath, got, want)
		}
	}
}

func TestLoadRefusesWhatCannotBeReplayed(t *testing.T) {
	for want, r := range map[string]Recording{
		"this release reads up to 2":    {FormatVersion: formatVersion + 1},
		"steps[0].argv is empty":        {Steps: []Step{{Argv: []string{}}}},
		`"../a" is not inside the job`:  {After: Changes{Files: []File{{Path: "../a"}}}},
		`"." is not inside the job`:     {After: Changes{Removed: []string{"."}}},
		`"/a.md" is not inside the job`: {Artifacts: []Artifact{{Path: "/a.md"}}},
	} {
		casePath := filepath.Join(t.TempDir(), "case.json")
		must(t, r.Save(casePath))
		if _, err := Load(casePath); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q in it", err, want)
		}
	}
}
