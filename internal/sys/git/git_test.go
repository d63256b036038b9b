package git

import (
	"path/filepath"
	"strings"
	"testing"
)

func newRepo(t *testing.T) Repo {
	t.Helper()
	repo := Repo{Dir: t.TempDir(), Env: []string{"GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1"}}
	if _, err := repo.Run(t.Context(), "init"); err != nil {
		t.Fatal(err)
	}
	return repo
}

func TestAHooksRepositoryIsNotUsed(t *testing.T) {
	t.Setenv("GIT_DIR", filepath.Join(t.TempDir(), "other"))
	if got, err := newRepo(t).Run(t.Context(), "rev-parse", "--git-dir"); got != ".git" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestPipeReturnsAllOfTheOutput(t *testing.T) {
	text := strings.Repeat("a line\n", 20_000)
	if got, err := newRepo(t).Pipe(t.Context(), text, "stripspace"); got != text {
		t.Errorf("got %d of %d bytes, %v", len(got), len(text), err)
	}
}

func TestFailureQuotesGit(t *testing.T) {
	_, err := newRepo(t).Run(t.Context(), "show", "no-such-ref")
	if err == nil || !strings.Contains(err.Error(), "no-such-ref") {
		t.Errorf("got %v", err)
	}
}

func TestTop(t *testing.T) {
	repo := newRepo(t)
	if got := Top(filepath.Join(repo.Dir, "a", "b")); got != repo.Dir {
		t.Errorf("got %q, want %q", got, repo.Dir)
	}
}
