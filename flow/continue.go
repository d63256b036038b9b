package flow

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
)

// Continue opens the latest unfinished job of this flow below root whose state
// matches, so that giving a command again carries its job on. It returns nil if
// there is none, and passes over a job that another process is running.
func (f Flow[S]) Continue(ctx context.Context, root string, matches func(*S) bool) *Job {
	for _, dir := range slices.Backward(jobsIn(root, f.Name)) {
		r, err := readUnfinished(dir)
		state := new(S)
		if err != nil || r.Phase == phaseClosing || json.Unmarshal(r.State, state) != nil || !matches(state) {
			continue
		}
		if job, err := Open(ctx, dir); err == nil {
			return job
		}
	}
	return nil
}

// jobsIn returns the directories of a flow's jobs, the oldest first.
func jobsIn(root, name string) (dirs []string) {
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		if m := jobName().FindStringSubmatch(entry.Name()); m != nil && m[1] == name && entry.IsDir() {
			dirs = append(dirs, filepath.Join(root, entry.Name()))
		}
	}
	return dirs
}

// Alike reports whether two values would be stored as the same JSON.
func Alike(a, b any) bool {
	x, errA := json.Marshal(a)
	y, errB := json.Marshal(b)
	return errA == nil && errB == nil && bytes.Equal(x, y)
}
