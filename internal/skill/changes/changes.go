// Package changes tells which skills and files differ from the merge base of a git ref.
package changes

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/policy"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/generated"
	"skill-publish-verify/internal/sys/git"
)

// policyFiles bear on every skill below their folder.
var policyFiles = []string{policy.ConfigFile, policy.BaselineFile}

// Set is what has changed. All paths are absolute, with links resolved as far as they exist.
type Set struct {
	paths []string
	// alone takes each skill by itself, even if it ships in a plugin.
	alone bool
	// isSkill remembers, for each folder, whether it is a skill or was one.
	isSkill map[string]bool
}

// Since returns the changes in the repositories that dirs are in.
func Since(ctx context.Context, ref string, dirs []string, alone bool) (*Set, error) {
	s := &Set{alone: alone, isSkill: map[string]bool{}}
	asked := map[string]bool{}
	for _, dir := range dirs {
		top := git.Top(dir)
		if top == "" {
			return nil, contract.Errorf(contract.CodeInput, "--changed-since needs a git repository, and %s is in "+
				"none; run it in a clone, or leave the flag out to take everything", dir)
		}
		if asked[top] {
			continue
		}
		asked[top] = true
		paths, err := git.Repo{Dir: top}.ChangedSince(ctx, ref)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil {
			return nil, err
		}
		s.paths = append(s.paths, slices.DeleteFunc(paths, isOurReport)...)
	}
	for _, path := range s.paths {
		if strings.EqualFold(filepath.Base(path), skill.FileName) {
			s.isSkill[filepath.Dir(path)] = true
		}
	}
	return s, nil
}

func isOurReport(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && generated.ByUs(path, info.Mode())
}

// Note says how many of all the skills or cases were taken. noun is in the singular.
func Note(ref, noun string, taken, all int) string {
	if taken == 0 {
		return fmt.Sprintf("no %s has changed since %s", noun, ref)
	}
	return fmt.Sprintf("only what has changed since %s was taken: %d of %d %ss", ref, taken, all, noun)
}

// Has reports whether a file has changed, or anything in a folder. Of a submodule, git names only its top.
func (s *Set) Has(path string) bool {
	return slices.ContainsFunc(s.paths, func(changed string) bool {
		return disk.Within(path, changed) || disk.Within(changed, path)
	})
}

// HasSkill reports whether the skill in dir has changed, or what it ships with, or the rules that it is judged by.
func (s *Set) HasSkill(dir string) bool {
	top := skill.Top(dir, s.alone)
	var siblings []string
	for _, path := range s.paths {
		switch {
		case disk.Within(path, dir), skill.CanShip(dir, path):
			return true
		case slices.Contains(policyFiles, filepath.Base(path)):
			if disk.Within(filepath.Dir(path), dir) {
				return true
			}
		case !disk.Within(dir, path) && skill.CanShip(top, path):
			owner := s.owner(top, path)
			if owner == "" || disk.Within(owner, dir) {
				return true
			}
			if skill.CanShip(owner, path) {
				siblings = append(siblings, filepath.Base(owner))
			}
		}
	}
	return reachesInto(dir, siblings) || s.linksToChange(dir)
}

// owner returns the nearest skill below top that a path is in, or "" if the path is shared.
func (s *Set) owner(top, path string) string {
	for dir := filepath.Dir(path); len(dir) > len(top); dir = filepath.Dir(dir) {
		if _, known := s.isSkill[dir]; !known {
			s.isSkill[dir] = skill.IsDir(dir)
		}
		if s.isSkill[dir] {
			return dir
		}
	}
	return ""
}

// reachesInto reports whether a skill's SKILL.md has a path into one of these other skills of its plugin.
func reachesInto(dir string, siblings []string) bool {
	if len(siblings) == 0 {
		return false
	}
	text, _ := contract.ReadText(filepath.Join(dir, skill.FileName), contract.MaxSkillMDBytes)
	return slices.ContainsFunc(slices.Compact(siblings), func(name string) bool {
		return strings.Contains(text, "../"+name+"/") || strings.Contains(text, "skills/"+name+"/")
	})
}

// linksToChange reports whether a skill has a link to something that has changed.
func (s *Set) linksToChange(dir string) (found bool) {
	if len(s.paths) == 0 {
		return false
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && path != dir && !skill.CanShip(dir, path):
			return fs.SkipDir
		case entry.Type()&fs.ModeSymlink != 0 && s.Has(targetOf(path)):
			found = true
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// targetOf returns where a link leads, even if that has been deleted.
func targetOf(link string) string {
	if target, err := disk.Real(link); err == nil {
		return target
	}
	target, _ := os.Readlink(link)
	if filepath.IsAbs(target) {
		return target
	}
	return filepath.Join(filepath.Dir(link), target)
}
