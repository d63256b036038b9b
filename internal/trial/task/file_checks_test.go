package task

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skill-publish-verify/contract"
)

func TestCheckFile(t *testing.T) {
	top := writeTree(t, map[string]string{
		"outside.txt":     "needle",
		"work/dir/a.txt":  "hay",
		"work/across.txt": strings.Repeat("x", searchBlockBytes+3) + "needle",
	})
	workspace := filepath.Join(top, "work")
	symlink(t, "../outside.txt", filepath.Join(workspace, "link"))
	for _, c := range []struct{ kind, path, wantDetail string }{
		{kindFileExists, "dir", ""},
		{kindFileExists, "gone", "there is no gone"},
		{kindFileContains, "across.txt", ""},
		{kindFileContains, "dir/a.txt", "dir/a.txt does not have it"},
		{kindFileContains, "dir", "dir is not a regular file"},
		{kindFileContains, "link", "link is a link that leaves the workspace"},
	} {
		got := checkFile(Check{Kind: c.kind, Path: c.path, Substring: "needle"}, workspace)
		if got.Detail != c.wantDetail || got.Passed != (c.wantDetail == "") {
			t.Errorf("%s %s: got %+v", c.kind, c.path, got)
		}
	}
}

func TestScoreAnswerIgnoresCaseAndBadBytes(t *testing.T) {
	workspace := writeTree(t, map[string]string{answerFile: "\xff It is BLUE."})
	got, _ := scoreAnswer(workspace, []string{"Blue", "red"})
	want := []contract.Scored{passed("Blue"), failed("red", "answer.txt does not have it")}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}
