package agentconfig

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// writeProject makes a directory of names and contents. A content of "-> TARGET" makes a link.
func writeProject(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		var err error
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			err = os.Symlink(target, file)
		} else {
			err = os.WriteFile(file, []byte(text), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func loadProjects(t *testing.T, projects ...map[string]string) []*Set {
	t.Helper()
	var dirs []string
	for _, files := range projects {
		dirs = append(dirs, writeProject(t, files))
	}
	sets, err := Load(t.Context(), ".", dirs...)
	if err != nil {
		t.Fatal(err)
	}
	return sets
}

func wantStrings(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLoadFollowsImportsAndSkipsASkillsTests(t *testing.T) {
	set := loadProjects(t, map[string]string{
		"CLAUDE.md":                          "See @docs/a.md, @gone.md and @../outside.md",
		"docs/a.md":                          "@b.md",
		"docs/b.md":                          "@a.md",
		"docs/unused.md":                     "",
		".claude/rules/evals/rule.md":        "",
		".claude/skills/x/SKILL.md":          "",
		".claude/skills/x/evals/evals.json":  "",
		".claude/skills/x/verify.cases/a":    "",
		".claude/skills/x/node_modules/a.js": "",
	})[0]
	wantStrings(t, set.Names(),
		".claude/rules/evals/rule.md", ".claude/skills/x/SKILL.md", "CLAUDE.md", "docs/a.md", "docs/b.md")
}

func TestLoadFollowsOnlyLinksThatStayInTheProject(t *testing.T) {
	set := loadProjects(t, map[string]string{
		"AGENTS.md":          "-> docs/notes.md",
		"docs/notes.md":      "notes",
		"CLAUDE.md":          "-> ../outside.md",
		"GEMINI.md":          "-> GEMINI.md",
		".claude/rules/loop": "-> .",
	})[0]
	wantStrings(t, set.Names(), "AGENTS.md")
	wantStrings(t, slices.Sorted(maps.Keys(set.Stored)), "AGENTS.md", "docs/notes.md")
	var leftOut []string
	for _, fault := range set.Faults {
		leftOut = append(leftOut, fault.File)
	}
	wantStrings(t, leftOut, "CLAUDE.md", ".claude/rules/loop", "GEMINI.md")
}

func TestANewImportOfAnOldFileChangesOnlyTheImporter(t *testing.T) {
	sets := loadProjects(t,
		map[string]string{"CLAUDE.md": "none", "README.md": "same", ".cursorrules": "old"},
		map[string]string{"CLAUDE.md": "@README.md", "README.md": "same", "AGENTS.md": "new"},
	)
	var got []string
	for _, change := range sets[0].Diff(sets[1]) {
		got = append(got, change.Status+" "+change.Path)
	}
	wantStrings(t, got, "removed .cursorrules", "added AGENTS.md", "modified CLAUDE.md")
}

func TestLineEndsAreAChangeOnlyInAScript(t *testing.T) {
	withText := func(text string) *Set {
		return &Set{Stored: map[string]File{"a.md": {Data: []byte(text)}, "a.sh": {Data: []byte(text)}}}
	}
	revision := withText("a\n")
	checkout := withText("a\r\n")
	revision.adoptLineEnds(checkout)
	wantStrings(t, revision.Changed(checkout), "a.sh")
}

func TestWriteReplacesAllButImportedFiles(t *testing.T) {
	set := loadProjects(t, map[string]string{"CLAUDE.md": "@README.md", "README.md": "of the set"})[0]
	dir := writeProject(t, map[string]string{"CLAUDE.md": "-> README.md", "README.md": "of the fixture"})
	if err := set.Write(dir); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"CLAUDE.md": "@README.md", "README.md": "of the fixture"} {
		if got, err := os.ReadFile(filepath.Join(dir, name)); err != nil || string(got) != want {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}
