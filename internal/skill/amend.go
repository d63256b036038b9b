package skill

import (
	"path/filepath"
	"slices"

	"skill-publish-verify/internal/sys/disk"
)

// Amend has the listing of the skill in dir show changes that are not on the disk yet.
// standIns gives, for the real path of each changed file, one that has its new content, or "" if it is gone.
// The executable bit of a stand-in says that the file gains it.
func (t *Tree) Amend(dir string, standIns map[string]string) {
	t.standIns = standIns
	for path, standIn := range standIns {
		if !disk.Within(dir, path) {
			continue
		}
		name := disk.Rel(dir, path)
		at, listed := slices.BinarySearch(t.Files, name)
		switch {
		case standIn == "" && listed:
			delete(t.Entries, name)
			t.Files = slices.Delete(t.Files, at, at+1)
		case standIn != "" && !listed && t.WhyLeftOut(name) == "":
			t.Entries[name] = 0o644
			t.Files = slices.Insert(t.Files, at, name)
		}
	}
}

// Path returns where the content of a published file is.
func (s *Skill) Path(name string) string {
	if standIn := s.standIn(name); standIn != "" {
		return standIn
	}
	return filepath.Join(s.Dir, name)
}

func (s *Skill) standIn(name string) string {
	if len(s.standIns) == 0 {
		return ""
	}
	return s.standIns[filepath.Join(s.Dir, s.Target(name))]
}
