package flow

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"skill-publish-verify/internal/sys/disk"
)

// Remove deletes the job in dir with all its files, whether it has finished or
// not, and even if its state is damaged. It refuses a running job, one of a newer format, and a
// directory that is no job. Once it holds the lock it calls release, to end whatever the job left running.
func Remove(ctx context.Context, dir string, release func(dir string)) error {
	job, err := open(ctx, dir, readRemovable)
	if err != nil {
		return err
	}
	defer job.Close()
	release(job.dir)
	// Renamed first, a half-removed job cannot be mistaken for a finished one.
	scrap := filepath.Join(filepath.Dir(job.dir), scrapPrefix+"removed-"+filepath.Base(job.dir))
	if err := os.Rename(job.dir, scrap); err != nil {
		return err
	}
	return disk.RemoveAll(scrap)
}

// readRemovable is readRecord for a job that is about to be removed, and so needs no state.
func readRemovable(dir string) (record, error) {
	r, err := readRecord(dir)
	if errors.Is(err, errDamaged) {
		return record{}, nil
	}
	return r, err
}

// Sweep removes what killed runners left in root while they were creating or
// discarding a job.
func Sweep(root string) {
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), scrapPrefix) {
			continue
		}
		info, err := entry.Info()
		if err != nil || !ownedByUser(info) {
			continue
		}
		// A runner makes the directory an instant before it locks it, hence the minute.
		path := filepath.Join(root, entry.Name())
		if time.Since(info.ModTime()) > time.Minute && !locked(path) {
			_ = disk.RemoveAll(path) // the next sweep tries again
		}
	}
}
