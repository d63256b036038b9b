package check

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lint"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/source"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/trial/task"
)

// defaultSkillsDirs are searched in this order when there is no --skills-dir.
var defaultSkillsDirs = []string{"skills", ".agents/skills", ".claude/skills", "."}

const maxSkillsShown = 20

// skillSet is the skills that a task can name.
type skillSet struct {
	// searched are the directories that they were looked for in.
	searched []string
	// explicit is set if the user named that directory. Its skills then replace the one that a task lies in.
	explicit bool
	// dirs has each skill's directory, both by the name of its folder and by the name in its frontmatter.
	dirs map[string]string
	// folders are the names of the folders, in the order in which they were found.
	folders []string
}

// findSkills looks in skillsDir, or in the default directories. Each may be a skill, or have skills directly below it.
// An archive or a git URL gives all the skills in it.
func findSkills(ctx context.Context, skillsDir string) (skillSet, error) {
	s := skillSet{searched: defaultSkillsDirs, dirs: map[string]string{}}
	if skillsDir != "" {
		s.searched = []string{disk.ExpandHome(skillsDir)}
		s.explicit = true
	}
	if source.Is(skillsDir) {
		found, _, err := lint.Selection{}.Find(ctx, []string{skillsDir})
		s.searched = []string{"--skills-dir"} // a URL may have credentials
		for _, f := range found {
			s.add(filepath.Base(f.Dir), f.Dir)
		}
		return s, err
	}
	for _, parent := range s.searched {
		if dir, ok := skillAt(parent); ok {
			s.add(filepath.Base(dir), dir)
		}
		entries, _ := os.ReadDir(parent) // a default directory need not exist
		for _, entry := range entries {
			if dir, ok := skillAt(filepath.Join(parent, entry.Name())); ok {
				s.add(entry.Name(), dir)
			}
		}
	}
	return s, nil
}

// skillAt returns the real path of a directory, and whether it is a skill.
func skillAt(path string) (string, bool) {
	dir, err := disk.Real(path)
	return dir, err == nil && disk.Exists(filepath.Join(dir, skill.FileName))
}

// add adds a skill under each of its two names that no earlier skill has taken.
func (s *skillSet) add(folder, dir string) {
	if s.dirs[folder] == "" {
		s.dirs[folder] = dir
		s.folders = append(s.folders, folder)
	}
	if name := skill.NameOf(dir); s.dirs[name] == "" {
		s.dirs[name] = dir
	}
}

func (s *skillSet) allDirs() []string { return slices.Compact(slices.Sorted(maps.Values(s.dirs))) }

// assign sets a task's Skill and SkillDir. A task that names no skill gets the one that --skill has chosen,
// or else the only one there is.
func (s *skillSet) assign(t *task.Task, chosen []string) error {
	if t.Skill == "" {
		candidates := chosen
		if len(candidates) == 0 {
			candidates = s.folders
		}
		if len(candidates) != 1 {
			return contract.Errorf(contract.CodeInput,
				"%s does not say which skill it is for; give --skill NAME once (%s)", t.File, s.describe())
		}
		t.Skill = candidates[0]
	}
	if dir := s.dirs[t.Skill]; dir != "" && (s.explicit || t.SkillDir == "") {
		t.SkillDir = dir
	}
	if t.SkillDir == "" {
		return contract.Errorf(contract.CodeInput,
			"%s: there is no skill %q (%s); correct the name, or give --skills-dir", t.File, t.Skill, s.describe())
	}
	return nil
}

// describe says where skills were looked for, and which were found.
func (s *skillSet) describe() string {
	found := strings.Join(s.folders[:min(len(s.folders), maxSkillsShown)], ", ")
	return "found in " + strings.Join(s.searched, ", ") + ": " + cmp.Or(found, "none")
}
