package proc

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"skill-publish-verify/internal/sys/disk"
)

func TestNoMountGoesThroughALinkInTheJob(t *testing.T) {
	parent, err := os.MkdirTemp("/tmp", "mounts-") // so that the job's mount point is in its own /tmp
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(parent) })
	outside := disk.Resolved([]string{t.TempDir()})[0]
	for link, keepsTmp := range map[string]bool{
		"cache":                        true,
		"tmp/unrelated":                true,
		"tmp":                          false,
		"tmp/" + filepath.Base(parent): false,
	} {
		job := filepath.Join(parent, "job")
		s := Sandbox{Writable: []string{job, filepath.Join(job, "cache")}, Tmp: filepath.Join(job, "tmp")}
		path := filepath.Join(job, link)
		err := errors.Join(os.RemoveAll(job), os.MkdirAll(s.Tmp, 0o700), os.RemoveAll(path), os.Symlink(outside, path))
		if err != nil {
			t.Fatal(err)
		}
		if args := s.bwrapArgs(job); slices.Contains(args, outside) || slices.Contains(args, s.Tmp) != keepsTmp {
			t.Errorf("with a link at %s: %q", link, args)
		}
	}
}
