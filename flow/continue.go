package flow

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Continue opens the latest job of this flow below root whose state matches, so
// that giving a command again carries its job on. It returns nil if there is
// none or that one has finished, and a contract.CodeLocked error if it is running.
func (f Flow[S]) Continue(ctx context.Context, root string, matches func(*S) bool) (*Job, error) {
	for _, dir := range slices.Backward(jobsIn(root, f.Name)) {
		r, err := readRecord(dir)
		if err != nil {
			continue
		}
		state := new(S)
		if json.Unmarshal(r.State, state) != nil || !matches(state) {
			continue
		}
		if r.Phase == phaseClosing || r.Phase == phaseFinished {
			return nil, nil
		}
		return Open(ctx, dir)
	}
	return nil, nil
}

// jobsIn returns the directories of the user's jobs of a flow that still have a
// state, in the order of their last change.
func jobsIn(root, name string) []string {
	changed := map[string]time.Time{}
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		if flow, ok := parseJobName(entry.Name()); !ok || flow != name {
			continue
		}
		dir := filepath.Join(root, entry.Name())
		if info, err := os.Stat(statePath(dir)); err == nil && ownedByUser(info) {
			changed[dir] = info.ModTime()
		}
	}
	return slices.SortedFunc(maps.Keys(changed), func(a, b string) int { return changed[a].Compare(changed[b]) })
}
