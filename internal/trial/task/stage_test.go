package task

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestAWorkspaceHasNoAnswersAndNoLinkToAnOriginal(t *testing.T) {
	top := writeTree(t, map[string]string{
		"sdk.txt":            "sdk",
		"project/kept.txt":   "kept",
		"project/tasks.json": "answers",
		"project/answer.txt": "an old answer",
		"project/AGENTS.md":  "guidance",
		"project/.git/HEAD":  "history",
	})
	project := filepath.Join(top, "project")
	symlink(t, "kept.txt", filepath.Join(project, "inside"))
	symlink(t, "../sdk.txt", filepath.Join(project, "outside"))
	symlink(t, "tasks.json", filepath.Join(project, "to-answers"))
	tasks := []Task{{File: filepath.Join(project, "tasks.json"), Fixture: project, Expect: []string{"a"}}}

	stage := Stage(filepath.Join(top, "stage"))
	if err := stage.Fill(t.Context(), tasks, Exclude{Names: []string{"AGENTS.md"}}); err != nil {
		t.Fatal(err)
	}
	workspace := filepath.Join(top, "workspace")
	if err := stage.Populate(t.Context(), tasks[0], Arm{}, workspace); err != nil {
		t.Fatal(err)
	}

	entries, err := os.ReadDir(workspace)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, entry := range entries {
		got = append(got, fs.FormatDirEntry(entry))
	}
	if want := []string{"L inside", "- kept.txt", "- outside"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTasksThatStartAlikeShareAFolder(t *testing.T) {
	tasks := []Task{{Fixture: "/a"}, {Fixture: "/b"}, {Fixture: "/a"}, {Fixture: "/a", Expect: []string{"x"}}}
	assignFolders(tasks)
	for i, want := range []string{"1", "2", "1", "3"} {
		if tasks[i].Staged != want {
			t.Errorf("task %d: got %s, want %s", i, tasks[i].Staged, want)
		}
	}
}
