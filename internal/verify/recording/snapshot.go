package recording

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/sys/generated"
)

// stamp changes when a file does. Moving a file does not change its stamp.
type stamp struct {
	Size int64       `json:"size"`
	Time int64       `json:"time"`
	Mode fs.FileMode `json:"mode"`
}

func stampOf(info fs.FileInfo) stamp {
	if info.IsDir() {
		return stamp{Mode: fs.ModeDir}
	}
	return stamp{Size: info.Size(), Time: info.ModTime().UnixNano(), Mode: info.Mode()}
}

func (s stamp) sameContent(other stamp) bool { return s.Size == other.Size && s.Time == other.Time }

func (s stamp) executable() bool { return s.Mode&0o100 != 0 }

// snapshot has a stamp for each file and directory, by its path in the job.
type snapshot map[string]stamp

// scan takes a snapshot of a job. It leaves out the runner's files, caches, and whatever cannot be read.
func scan(job string, reserved []string) snapshot {
	found := snapshot{}
	_ = fs.WalkDir(os.DirFS(job), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return nil
		}
		if slices.Contains(reserved, name) || name == jobenv.SlashTmpDir || name == ".git" || generated.IsCache(name) {
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		if info, err := entry.Info(); err == nil {
			found[name] = stampOf(info)
		}
		return nil
	})
	return found
}

func (s snapshot) names() []string { return slices.Sorted(maps.Keys(s)) }

// changedSince returns the sorted paths that are new or different.
func (s snapshot) changedSince(before snapshot) []string {
	return slices.DeleteFunc(s.names(), func(name string) bool { return s[name] == before[name] })
}

// diff returns the changes from one snapshot to the next. It reads no file, so every written file is in Unsaved.
// Reworked has all files that were edited or moved, whoever made them.
func diff(before, now snapshot) Changes {
	var c Changes
	newStamps := map[stamp]bool{}
	for _, name := range now.changedSince(before) {
		current := now[name]
		newStamps[current] = true
		if current.Mode.IsDir() {
			c.Directories = append(c.Directories, name)
			continue
		}
		if !current.sameContent(before[name]) {
			c.Unsaved = append(c.Unsaved, name)
		}
		if current.Mode.IsRegular() && current.executable() && !before[name].executable() {
			c.Executables = append(c.Executables, name)
		}
	}
	for _, name := range before.names() {
		old := before[name]
		current, exists := now[name]
		if !exists {
			c.Removed = append(c.Removed, name)
		}
		edited := exists && !current.sameContent(old)
		moved := !exists && newStamps[old]
		if old.Mode.IsRegular() && (edited || moved) {
			c.Reworked = append(c.Reworked, name)
		}
	}
	return c
}

// countBelow counts, by extension, those of the named files that are below dir.
// The names must be sorted, each listed once.
func (s snapshot) countBelow(dir string, names []string) map[string]int {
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
