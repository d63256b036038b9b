package jobenv

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestStoredFailuresKeepTheirLanguage(t *testing.T) {
	// The first two are as the first release stored them.
	const stored = `{"install_deps_source": "none",
		"failures": [{"dep": "a"}, {"dep": "b@1", "node": true}, {"language": "Ruby"}]}`
	var installation Installation
	if err := json.Unmarshal([]byte(stored), &installation); err != nil {
		t.Fatal(err)
	}
	got := []string{installation.Source}
	for _, failure := range installation.Failures {
		got = append(got, failure.Language)
	}
	if diff := cmp.Diff([]string{"none", "Python", "Node", "Ruby"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestObstacleTellsTheMachinesFaultsFromTheSkills(t *testing.T) {
	for line, want := range map[string]bool{
		"npm error code ENOTFOUND":                    true,
		"503 Server Error: Service Unavailable":       true,
		"error: command 'gcc' failed: No such file":   true,
		"ERROR: No matching distribution found for a": false,
		"npm error code E404":                         false,
	} {
		if got := Obstacle("Collecting a\n" + line + "\ndone"); (got == line) != want {
			t.Errorf("%s: got %q", line, got)
		}
	}
}
