package stated

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"skill-publish-verify/internal/skill"
)

// codeDirs are the folders whose manifests and scripts can state a version for the whole skill.
var codeDirs = []string{".", "bin", "scripts", "src", "tools"}

// Peek loads as much of the skill in dir as this package reads. It neither walks the folder nor asks git, so it
// can serve before a job has its copy.
func Peek(dir string) (*skill.Skill, error) {
	tree := &skill.Tree{Entries: map[string]fs.FileMode{}}
	for _, folder := range codeDirs {
		entries, _ := os.ReadDir(filepath.Join(dir, folder)) // no skill has them all
		for _, entry := range entries {
			if entry.Type().IsRegular() {
				name := path.Join(folder, entry.Name())
				tree.Entries[name] = 0
				tree.Files = append(tree.Files, name)
			}
		}
	}
	slices.Sort(tree.Files)
	return skill.Load(dir, tree)
}
