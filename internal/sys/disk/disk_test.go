package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// tree returns a new directory with the named files, each holding its own name.
func tree(t *testing.T, names ...string) string {
	t.Helper()
	dir, err := Real(t.TempDir())
	must(t, err)
	for _, name := range names {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(name), 0o600))
	}
	return dir
}

func TestPaths(t *testing.T) {
	t.Setenv("HOME", "/home/me")
	for _, c := range []struct{ got, want any }{
		{Within("/a", "/a"), true},
		{Within("/", "/a/b"), true},
		{Within("/a", "/ab"), false},
		{Common([]string{"/a/b/c", "/a/bc"}), "/a"},
		{Common(nil), "/"},
		{ExpandHome("~/x"), "/home/me/x"},
		{ExpandHome("~other/x"), "~other/x"},
	} {
		if c.got != c.want {
			t.Errorf("got %v, want %v", c.got, c.want)
		}
	}
}

func TestRealFollowsALinkBeforeGoingUp(t *testing.T) {
	dir := tree(t, "a/b/file")
	must(t, os.Symlink("a/b", filepath.Join(dir, "link")))
	t.Chdir(dir)
	if got, err := Real("link/.."); got != filepath.Join(dir, "a") {
		t.Errorf("got %q, %v", got, err)
	}
	if got := Resolved([]string{"link/new"}); got[0] != filepath.Join(dir, "a/b/new") {
		t.Errorf("got %q", got)
	}
}

func TestWriteReplacesALink(t *testing.T) {
	dir := tree(t, "target")
	link := filepath.Join(dir, "link")
	must(t, os.Symlink("target", link))
	must(t, WriteJSON(link, "new"))
	var written string
	must(t, ReadJSON(link, &written))
	if target, _ := os.ReadFile(filepath.Join(dir, "target")); written != "new" || string(target) != "target" {
		t.Errorf("the path has %q, and the link's target %q", written, target)
	}
}

func TestPruneKeepsWhatIsNamedAndFollowsNoLink(t *testing.T) {
	outside := tree(t, "other")
	dir := tree(t, "gone", "a/kept", "a/gone", "whole/x", "readonly/x")
	must(t, os.Symlink(outside, filepath.Join(dir, "link")))
	must(t, os.Chmod(filepath.Join(dir, "readonly"), 0o500))
	must(t, Prune(dir, []string{"a/kept", "whole", "link/x"}))
	var left []string
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		left = append(left, path)
		return err
	}))
	if !slices.Equal(left, []string{".", "a", "a/kept", "whole", "whole/x"}) {
		t.Errorf("left %q", left)
	}
	if !Exists(filepath.Join(outside, "other")) {
		t.Error("a file behind a link was removed")
	}
}

func TestReadVersioned(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file.json")
	read := func(text string) (int, error) {
		must(t, os.WriteFile(path, []byte(text), 0o600))
		var v struct{ N int }
		err := ReadVersioned(path, 1, &v)
		return v.N, err
	}
	if n, err := read(`{"format_version": 1, "N": 7}`); n != 7 || err != nil {
		t.Errorf("got %d, %v", n, err)
	}
	if _, err := read(`{"format_version": 2, "N": "seven"}`); !errors.Is(err, ErrNewer) {
		t.Errorf("a newer format: %v", err)
	}
	for _, text := range []string{`{"N": 7}`, `{"format_version": 1, "N": "seven"}`, `{`} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), "is damaged") {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestCanHoldChangesNothing(t *testing.T) {
	dir := tree(t, "file")
	must(t, CanHold(filepath.Join(dir, "new/deep")))
	if Exists(filepath.Join(dir, "new")) {
		t.Error("it made a directory")
	}
	if CanHold(filepath.Join(dir, "file")) == nil {
		t.Error("a file was accepted")
	}
}

func TestHeadReadsOnlyRegularFiles(t *testing.T) {
	dir := tree(t, "file")
	must(t, syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600))
	for name, want := range map[string]string{"file": "fi", "pipe": "", "absent": "", ".": ""} {
		if got := string(Head(filepath.Join(dir, name), 2)); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
