package task

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skill-publish-verify/internal/sys/disk"
)

// writeTree makes a directory of names and contents, and returns its real path.
func writeTree(t *testing.T, files map[string]string) string {
	t.Helper()
	dir, err := disk.Real(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func symlink(t *testing.T, target, link string) {
	t.Helper()
	if err := os.Symlink(target, link); err != nil {
		t.Fatal(err)
	}
}

func TestLoadFindsAndNamesTasks(t *testing.T) {
	const single = `{"prompt": "p"}`
	for name, c := range map[string]struct {
		files map[string]string
		want  []string
	}{
		"a task.json is named after its directory, and nothing below it is a task": {
			map[string]string{"a/task.json": single, "a/fixture/task.json": single, "node_modules/b/task.json": single},
			[]string{"a"},
		},
		"other JSON files count at the top": {
			map[string]string{"one.json": single, "below/two.json": single},
			[]string{"one"},
		},
		"other JSON files do not count beside named ones": {
			map[string]string{"one.json": single, "a/task.json": single},
			[]string{"a"},
		},
		"a list is numbered for each skill": {
			map[string]string{"skill-tasks.json": `[{"skill": "x", "prompt": "p"}, {"prompt": "p"},
				{"skill": "x", "prompt": "p", "id": 7}, {"skill": "x", "prompt": "p"}]`},
			[]string{"x-1", "task-1", "7", "x-3"},
		},
		"evals are named after their skill": {
			map[string]string{"x/evals/evals.json": `{"evals": [{"prompt": "p", "expected_output": "o"}]}`},
			[]string{"x-1"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			tasks, err := Load(t.Context(), writeTree(t, c.files))
			if err != nil {
				t.Fatal(err)
			}
			var ids []string
			for _, task := range tasks {
				ids = append(ids, task.ID)
			}
			if !slices.Equal(ids, c.want) {
				t.Errorf("got %q, want %q", ids, c.want)
			}
		})
	}
}

func TestLoadNamesTheFileOnceAndThenTheField(t *testing.T) {
	for text, want := range map[string]string{
		"\xff":                                  "line 1, column 1: this is not UTF-8",
		`{"evals": []}`:                         "evals is empty",
		`{"evals": [{"prompt": "p"}]}`:          "evals[0].assertions is missing",
		`{}`:                                    "prompt is missing",
		`[{"task": "t"}]`:                       "[0].expect is missing",
		`{"task": "t", "expect": ["a", " "]}`:   "expect[1] is blank",
		`{"prompt": "p", "fixtureDir": "gone"}`: "fixtureDir: ",

		`{"prompt": "p", "checks": [{"kind": "command"}]}`:                     "checks[0].cmd is missing",
		`{"prompt": "p", "checks": [{"kind": "file_exists", "path": "../a"}]}`: `checks[0].path is "../a"`,
		`{"prompt": "p", "judgeRubric": {"criteria": [{"weight": 2}]}}`:        "judgeRubric.criteria must be",
		`{"prompt": "p", "judgeRubric": {"criteria": "a", "weight": 2}}`:       "judgeRubric.weight is 2",
		`[{"question": "q", "ground_truth": "a", "workspace": "gone"}]`:        `[0].workspace: "gone" is not`,
		`[{"id": "a", "prompt": "p"}, {"id": "a", "prompt": "p"}]`:             `id "a" is taken`,
	} {
		file := filepath.Join(writeTree(t, map[string]string{"t.json": text}), "t.json")
		_, err := Load(t.Context(), file)
		if err == nil || !strings.Contains(err.Error(), "\n- "+file+": "+want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestCriteriaAreSentencesOrObjects(t *testing.T) {
	for text, want := range map[string]criteria{
		`"a"`:                                    {{Criterion: "a", Weight: 1}},
		`[{"criterion": "a"}]`:                   {{Criterion: "a", Weight: 1}},
		`["a", {"criterion": "b", "weight": 2}]`: {{Criterion: "a", Weight: 1}, {Criterion: "b", Weight: 2}},
	} {
		var got criteria
		if err := json.Unmarshal([]byte(text), &got); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
}
