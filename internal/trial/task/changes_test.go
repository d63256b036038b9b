package task

import (
	"slices"
	"testing"

	"skill-publish-verify/internal/sys/secret"
)

func TestListChangesPutsALargeFolderLast(t *testing.T) {
	start := writeTree(t, map[string]string{"same": "1", "edited": "1", "gone": "1"})
	workspace := writeTree(t, map[string]string{
		"same": "1", "edited": "2", "build/a": "1", "build/b": "1",
		"__pycache__/a.pyc": "1", "env/pyvenv.cfg": "1", ".git/HEAD": "1",
	})
	var got []string
	for _, file := range listChanges(start, workspace, new(secret.Keyring).Redactor()) {
		got = append(got, file.Status+" "+file.Path)
	}
	want := []string{"modified edited", "removed gone", "added build/a", "added build/b"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
