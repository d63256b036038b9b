package self

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func setHome(t *testing.T, dir string) {
	t.Helper()
	t.Setenv("HOME", dir)
	t.Setenv("XDG_CACHE_HOME", "")
}

func TestCacheDirIsEmptyWithoutAWritableHome(t *testing.T) {
	setHome(t, os.DevNull)
	if dir := CacheDir(); dir != "" {
		t.Errorf("got %q", dir)
	}
}

func TestEachBuildIsKeptApart(t *testing.T) {
	setHome(t, t.TempDir())
	exe := filepath.Join(t.TempDir(), "exe")
	kept := map[string]string{}
	for _, build := range []string{"one", "two"} {
		if err := os.WriteFile(exe, []byte(build), 0o700); err != nil {
			t.Fatal(err)
		}
		path, err := keepCopy(exe)
		if err != nil || !strings.HasPrefix(path, CacheDir()) {
			t.Fatalf("kept at %q, %v", path, err)
		}
		kept[build] = path
	}
	for build, path := range kept {
		if content, _ := os.ReadFile(path); string(content) != build {
			t.Errorf("the copy of %s holds %q", build, content)
		}
	}
}

func TestCommandQuotesItsArguments(t *testing.T) {
	if got := Command("--resume", "my job"); !strings.Contains(got, Path()) || !strings.HasSuffix(got, " 'my job'") {
		t.Errorf("got %q", got)
	}
}

func TestUnreleasedBuildHasADigest(t *testing.T) {
	if sum, ok := strings.CutPrefix(Build(), "devel "); !ok || len(sum) != 12 {
		t.Errorf("got %q", Build())
	}
}
