package task

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"skill-publish-verify/contract"
)

func FuzzLoad(f *testing.F) {
	f.Add(`[{"skill": "a", "task": "b", "expect": ["c"]}]`)
	f.Add(`{"id": 1, "prompt": "a", "checks": [{"kind": "fileContains", "path": "a", "substring": "b"}],
		"judgeRubric": {"criteria": [{"criterion": "a", "weight": 2}]}}`)
	f.Add(`{"evals": [{"id": "a", "prompt": "b", "files": ["."], "assertions": ["c", {"text": "d"}]}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		path := filepath.Join(t.TempDir(), "task.json")
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		tasks, err := Load(t.Context(), path)
		if err != nil && contract.AsError(err).Code != contract.CodeInput {
			t.Error(err)
		}
		for _, task := range tasks {
			if task.ID == "" || strings.TrimSpace(task.Prompt) == "" {
				t.Errorf("%+v", task)
			}
		}
	})
}
