package casefile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// enterProject makes a project with two skills, some inputs and one more file, and works in its folder.
func enterProject(t *testing.T, name, text string) (dir string) {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	t.Setenv("HOME", dir)
	files := map[string]string{name: text}
	for _, other := range []string{
		"pdf/SKILL.md", "pdf/sample.txt", "twin/SKILL.md", "cases/twin/SKILL.md", "lower/skill.md",
		"cases/a/in.csv", "cases/b/in.csv", "cases/notes.txt",
	} {
		files[other] = "text"
	}
	for path, content := range files {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestWaysToNameTheSkill(t *testing.T) {
	for _, given := range []string{"../pdf", "../pdf/", "../pdf/SKILL.md", "pdf", "~/pdf"} {
		t.Run(given, func(t *testing.T) {
			dir := enterProject(t, "cases/c.json", `{"skill_path": "`+given+`", "demand": "go"}`)
			got, err := Load(t.Context(), "cases/c.json")
			if err != nil {
				t.Fatal(err)
			}
			want := Case{Path: dir + "/cases/c.json", SkillDir: dir + "/pdf", Demand: "go"}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestInputsThatShareANameKeepTheirFolders(t *testing.T) {
	dir := enterProject(t, "cases/c.json",
		`{"skill_path": "pdf", "demand": "go", "files": ["a/in.csv", "../cases/b/in.csv", "./notes.txt"]}`)
	got, err := Load(t.Context(), "cases/c.json")
	if err != nil {
		t.Fatal(err)
	}
	want := []Input{
		{Source: dir + "/cases/a/in.csv", Name: "a/in.csv"},
		{Source: dir + "/cases/b/in.csv", Name: "cases/b/in.csv"},
		{Source: dir + "/cases/notes.txt", Name: "notes.txt"},
	}
	if diff := cmp.Diff(want, got.Inputs); diff != "" {
		t.Error(diff)
	}
}

func TestMistakesAreExplained(t *testing.T) {
	const valid = `"skill_path": "pdf", "demand": "go"`
	for text, wants := range map[string][]string{
		`{"skill_path": "pdf",`:                                {"A case looks like"},
		`{"skill_path": " ", "demand": " "}`:                   {"skill_path is blank", "demand is blank"},
		`{"skill_path": "nowhere", "demand": "go"}`:            {"cases/nowhere does not exist, and "},
		`{"skill_path": "twin", "demand": "go"}`:               {"names two skills"},
		`{"skill_path": "lower", "demand": "go"}`:              {"has skill.md instead"},
		`{` + valid + `, "files": ["", "gone"]}`:               {"a blank entry", "cases/gone does not exist"},
		`{` + valid + `, "files": ["notes.txt", "notes.txt"]}`: {"both become inputs/notes.txt"},
		`{` + valid + `, "env": ["PATH", "KEY=hunter2"]}`:      {"its own PATH", "env[1] is not the name"},
	} {
		enterProject(t, "cases/c.json", text)
		_, err := Load(t.Context(), "cases/c.json")
		if err == nil {
			t.Errorf("%s was accepted", text)
			continue
		}
		for _, want := range wants {
			if !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %q, want %q in it", text, err, want)
			}
		}
		if strings.Contains(err.Error(), "hunter2") {
			t.Errorf("the message shows a secret: %v", err)
		}
	}
}

func TestEntryOfAnEvalsFile(t *testing.T) {
	const path = "pdf/evals/evals.json"
	dir := enterProject(t, path, `{"evals": [{"prompt": "a"}, {"id": 7, "prompt": "b", "files": ["sample.txt"]}]}`)
	got, err := Load(t.Context(), path+"#7")
	if err != nil {
		t.Fatal(err)
	}
	want := Case{
		Path:     dir + "/" + path + "#7",
		SkillDir: dir + "/pdf",
		Demand:   "b",
		Inputs:   []Input{{Source: dir + "/pdf/sample.txt", Name: "sample.txt"}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	for _, vague := range []string{path, path + "#8"} {
		if _, err := Load(t.Context(), vague); err == nil || !strings.Contains(err.Error(), "as in "+path+"#1") {
			t.Errorf("%s: got %v", vague, err)
		}
	}
}

func TestOnlyEntryNeedsNoID(t *testing.T) {
	dir := enterProject(t, "pdf/evals.json", `{"evals": [{"id": "only", "prompt": "a"}]}`)
	got, err := Load(t.Context(), "pdf/evals.json")
	if err != nil || got.Path != dir+"/pdf/evals.json#only" {
		t.Errorf("got %q, %v", got.Path, err)
	}
}

func TestSplitID(t *testing.T) {
	enterProject(t, "real.json#1", "")
	for _, test := range []struct{ path, file, id string }{
		{"evals.json#1", "evals.json", "1"},
		{"c#/Evals.JSON#a#b", "c#/Evals.JSON", "a#b"},
		{"case.json", "case.json", ""},
		{"real.json#1", "real.json#1", ""},
	} {
		if file, id := SplitID(test.path); file != test.file || id != test.id {
			t.Errorf("SplitID(%q) = %q, %q", test.path, file, id)
		}
	}
}
