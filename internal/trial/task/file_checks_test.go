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

func TestTextIsFoundInAnyUnicodeForm(t *testing.T) {
	for _, c := range []struct {
		content, text    string
		inAnswer, inFile bool
	}{
		{"cafe\u0301", "caf\u00e9", true, true},
		{"caf\u00e9", "cafe\u0301", true, true},
		{"\u1112\u1161\u11ab", "\ud55c", true, true},
		{strings.Repeat("x", searchBlockBytes+1) + "cafe\u0301", "caf\u00e9", true, true},
		{"CAFE\u0301", "caf\u00e9", true, false},
		{"STRASSE", "straße", true, false},
		{"ΟΔΟΣ", "οδος", true, false},
		{"İzmir", "izmir", true, false},
		{"cafe\u0301", "cafe", false, false},
		{"4²", "42", false, false},
	} {
		workspace := writeTree(t, map[string]string{answerFile: c.content})
		results, _ := scoreAnswer(workspace, []string{c.text})
		inFile := checkFile(Check{Kind: kindFileContains, Path: answerFile, Substring: c.text}, workspace).Passed
		if results[0].Passed != c.inAnswer || inFile != c.inFile {
			t.Errorf("%+q in %+.20q: expect gives %v, and fileContains %v", c.text, c.content, results[0].Passed, inFile)
		}
	}
}
