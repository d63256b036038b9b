package node

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"skill-publish-verify/internal/sys/disk"
)

func TestModulesAreNotMovedThroughALink(t *testing.T) {
	job := t.TempDir()
	outside := t.TempDir()
	kept := filepath.Join(outside, modulesDir, "kept")
	err := errors.Join(
		os.MkdirAll(kept, 0o700),
		os.MkdirAll(filepath.Join(job, "tmp", modulesDir), 0o700),
		os.Symlink(outside, filepath.Join(job, "sub")))
	if err != nil {
		t.Fatal(err)
	}
	err = moveModules(disk.Beneath(job), filepath.Join(job, "tmp"), filepath.Join(job, "sub"))
	if !errors.Is(err, disk.ErrLink) || !disk.IsDir(kept) {
		t.Errorf("%v; kept: %v", err, disk.IsDir(kept))
	}
}
