package disk

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestBeneathFollowsNoLink(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	for name, target := range map[string]string{"outside": "../outside", "inside": "hidden"} {
		t.Run(name, func(t *testing.T) {
			top := filepath.Join(t.TempDir(), "job")
			b := Beneath(top)
			in := func(name string) string { return filepath.Join(top, name) }
			check(os.MkdirAll(top, 0o700))
			check(os.MkdirAll(in(target), 0o700))
			check(os.WriteFile(in(target+"/kept"), []byte("kept"), 0o600))
			check(os.Symlink(target, in("dir")))
			check(b.WriteFile(in("new/own"), nil, 0o600))

			_, readErr := b.ReadFile(in("dir/kept"))
			_, createErr := b.Create(in("dir/kept"))
			for action, err := range map[string]error{
				"read":        readErr,
				"create":      createErr,
				"write":       b.WriteFile(in("dir/kept"), nil, 0o600),
				"mkdir":       b.MkdirAll(in("dir/made")),
				"remove":      b.RemoveAll(in("dir/kept")),
				"prune":       b.Prune(in("dir"), nil),
				"rename to":   b.Rename(in("new/own"), in("dir/made")),
				"rename from": b.Rename(in("dir/kept"), in("new/moved")),
			} {
				if err == nil {
					t.Errorf("%s went through the link", action)
				}
			}

			check(os.Symlink(target+"/kept", in("file")))
			if _, err := b.ReadFile(in("file")); err == nil || b.Has(in("file")) {
				t.Error("a link was taken for a file")
			}
			check(b.WriteFile(in("file"), []byte("new"), 0o600))
			check(b.RemoveAll(in("dir")))
			check(b.RemoveAll(in("absent/file")))
			entries, _ := os.ReadDir(in(target))
			if text, _ := os.ReadFile(in(target + "/kept")); string(text) != "kept" || len(entries) != 1 {
				t.Errorf("behind the link: %q, %v", text, entries)
			}
		})
	}
}

func TestReadingDoesNotWaitForAPipe(t *testing.T) {
	dir := t.TempDir()
	pipe := filepath.Join(dir, "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Beneath(dir).ReadFile(pipe); err == nil || ReadJSON(pipe, new(int)) == nil {
		t.Error("a pipe was read")
	}
}
