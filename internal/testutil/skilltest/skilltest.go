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
func Load(tb testing.TB, text string, files ...string) *skill.Skill {
	tb.Helper()
	dir := tb.TempDir()
	for pair := range slices.Chunk(append(files, skill.FileName, text), 2) {
		path := filepath.Join(dir, pair[0])
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(pair[1]), 0o644); err != nil {
			tb.Fatal(err)
		}
	}
	tree, err := skill.List(tb.Context(), dir, skill.NewIgnored(dir))
	if err != nil {
		tb.Fatal(err)
	}
	s, err := skill.Load(dir, tree)
	if err != nil {
		tb.Fatal(err)
	}
	return s
}
