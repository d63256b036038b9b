// Package skilltest makes skills for tests.
package skilltest

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"skill-publish-verify/internal/skill"
)

// Load makes a skill of SKILL.md's text and further names and contents.
func Load(t *testing.T, text string, files ...string) *skill.Skill {
	t.Helper()
	dir := t.TempDir()
	for pair := range slices.Chunk(append(files, skill.FileName, text), 2) {
		path := filepath.Join(dir, pair[0])
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(pair[1]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	tree, err := skill.List(t.Context(), dir, skill.NewIgnored(dir))
	if err != nil {
		t.Fatal(err)
	}
	s, err := skill.Load(dir, tree)
	if err != nil {
		t.Fatal(err)
	}
	return s
}
