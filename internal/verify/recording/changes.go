package recording

import (
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/internal/verify/observe"
)

// scan takes a snapshot of a job, without the runner's files.
func scan(job string, reserved []string) observe.Snapshot {
	return observe.Scan(job, slices.Concat(reserved, []string{".git"})...)
}

// diff returns the changes from one snapshot to the next. It reads no file, so every written file is in Unsaved.
// Reworked has all files that were edited or moved, whoever made them.
func diff(before, now observe.Snapshot) Changes {
	var c Changes
	newStamps := map[observe.File]bool{}
	for _, name := range now.ChangedSince(before) {
		current := now[name]
		newStamps[current] = true
		if current.Mode.IsDir() {
			c.Directories = append(c.Directories, name)
			continue
		}
		if !current.SameContent(before[name]) {
			c.Unsaved = append(c.Unsaved, name)
		}
		if current.Executable() && !before[name].Executable() {
			c.Executables = append(c.Executables, name)
		}
	}
	for _, name := range before.Names() {
		old := before[name]
		current, exists := now[name]
		if !exists {
			c.Removed = append(c.Removed, name)
		}
		edited := exists && !current.SameContent(old)
		moved := !exists && newStamps[old]
		if old.Mode.IsRegular() && (edited || moved) {
			c.Reworked = append(c.Reworked, name)
		}
	}
	return c
}

// made returns the sorted paths that a diff found to be new or written.
func (c Changes) made() []string {
	return slices.Sorted(slices.Values(slices.Concat(c.Directories, c.Unsaved)))
}

// countBelow counts, by extension, those of the named files that are below dir.
// The names must be sorted, each listed once.
func countBelow(s observe.Snapshot, dir string, names []string) map[string]int {
	counts := map[string]int{}
	prefix := dir + "/"
	first, _ := slices.BinarySearch(names, prefix)
	for _, name := range names[first:] {
		if !strings.HasPrefix(name, prefix) {
			break
		}
		if file, exists := s[name]; exists && !file.Mode.IsDir() {
			counts[filepath.Ext(name)]++
		}
	}
	return counts
}
