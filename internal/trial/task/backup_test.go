package task

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestChecksThatStartAgainGetTheWorkspaceAsTheAgentLeftIt(t *testing.T) {
	workspace := filepath.Join(writeTree(t, map[string]string{"work/by-agent": ""}), "work")
	if err := backUpOrRestore(workspace); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(filepath.Join(workspace, "by-agent"), filepath.Join(workspace, "by-check")); err != nil {
		t.Fatal(err)
	}
	if err := backUpOrRestore(workspace); err != nil {
		t.Fatal(err)
	}
	if got := filesIn(workspace); !slices.Equal(got, []string{"by-agent"}) {
		t.Errorf("got %q", got)
	}
}
