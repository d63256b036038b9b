package draft

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"skill-publish-verify/internal/skill/edit"
	"skill-publish-verify/internal/sys/disk"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAFileThatCannotBeWrittenStaysWholeAndStopsNoOther(t *testing.T) {
	dir, err := disk.Real(t.TempDir())
	must(t, err)
	const limit = 1 << 20
	large := strings.Repeat("a", 2*limit)
	d := New()
	defer d.Close()
	for name, text := range map[string]string{"edited": "old", "large": large, "linked": "old", "plain": "old"} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		d.Add([]edit.Edit{{Path: filepath.Join(dir, name), New: "new "}})
	}
	_, err = d.EndPass()
	must(t, err)

	// These happen between the plan and the writing.
	must(t, os.WriteFile(filepath.Join(dir, "edited"), []byte("the user's"), 0o600))
	must(t, os.Rename(filepath.Join(dir, "linked"), filepath.Join(dir, "target")))
	must(t, os.Symlink("target", filepath.Join(dir, "linked")))
	var usual syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: limit, Max: usual.Max}))
	failures, _ := d.Write(t.Context())
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))

	if len(failures) != 3 || !errors.Is(failures[0].Err, errChanged) || !disk.Full(failures[1].Err) {
		t.Errorf("failures: %v", failures)
	}
	want := map[string]string{
		"edited": "the user's", "large": large, "linked": "old", "target": "old", "plain": "new old",
	}
	entries, err := os.ReadDir(dir)
	must(t, err)
	for _, entry := range entries {
		text, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		if expected, ok := want[entry.Name()]; !ok || string(text) != expected {
			t.Errorf("%s has %.20q", entry.Name(), text)
		}
	}
}
