package elsewhere

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/otiai10/copy"

	"skill-publish-verify/internal/conditions"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/generated"
	"skill-publish-verify/internal/verify/rules"
)

// viewDir is a writable copy of a read-only skill. A command whose documents have no cd runs there, and calls the real
// script. It finds the skill's files by their relative paths, and what it writes to the current folder is no fault.
const viewDir = "view"

// layout says where a side job has the skill. The job's usual paths lead there too, for the agent's own steps.
type layout struct {
	// dir is the skill's folder as a host gives it, and realDir the same with no link on the way.
	dir, realDir string
	// top is the real folder of all that is installed: the skill, or its plugin.
	top string
	// view is the skill's folder in viewDir, if the job has one.
	view string
}

// setUp changes a new job as a condition says.
func setUp(env *jobenv.Env, s *rules.Skill, change conditions.Change) (layout, error) {
	name, below := jobenv.SkillDir, "."
	if s.PluginPath != "" && s.PluginPath != "." {
		name, below = skill.PluginDir, s.PluginPath
	}
	usual := filepath.Join(env.Dir, name)
	l := layout{top: filepath.Join(env.Dir, change.Prefix+name)}
	l.realDir = filepath.Join(l.top, below)
	l.dir = l.realDir
	if change.Link {
		l.dir = filepath.Join(usual, below)
	}
	files := env.Files()
	if l.top != usual {
		if err := files.MkdirAll(filepath.Dir(l.top)); err != nil {
			return l, err
		}
		if err := files.Rename(usual, l.top); err != nil {
			return l, err
		}
		if err := os.Symlink(change.Prefix+name, usual); err != nil {
			return l, err
		}
	}
	if change.NoModes {
		if err := dropModes(env, l.realDir, droppedModes(s)); err != nil {
			return l, err
		}
	}
	if change.ReadOnly {
		l.view = filepath.Join(env.Dir, viewDir, below)
	}
	if above := change.Above; above.Name != "" {
		return l, files.WriteFile(filepath.Join(env.Dir, above.Name), []byte(above.Text), 0o644)
	}
	return l, nil
}

// droppedModes returns the executable files, but for those that the documents have a user make so.
// A plugin's bin/ keeps its modes, since only a host that does keep them puts it on PATH.
func droppedModes(s *rules.Skill) (names []string) {
	for _, name := range s.Shipped() {
		mode, _ := s.Mode(name)
		onPath := s.PluginRoot != "" && strings.HasPrefix(name, filepath.Join(s.PluginRoot, "bin")+"/")
		if mode.IsRegular() && mode&0o111 != 0 && !onPath && !skill.AsksChmod(s.Documents(), name) {
			names = append(names, name)
		}
	}
	return names
}

func dropModes(env *jobenv.Env, dir string, names []string) error {
	for _, name := range names {
		path := filepath.Join(dir, name)
		if !env.Files().Has(path) { // an install script has removed it
			continue
		}
		if err := os.Chmod(path, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// makeView copies what is installed, as the set-up has left it. Folders of packages are only linked.
func (l layout) makeView(env *jobenv.Env) error {
	view := filepath.Join(env.Dir, viewDir)
	if err := env.Files().RemoveAll(view); err != nil || !env.Files().Has(l.top) {
		return err
	}
	return copy.Copy(l.top, view, copy.Options{
		Skip: func(info os.FileInfo, from, to string) (bool, error) {
			if info.IsDir() && generated.IsInstalled(info.Name()) {
				return true, os.Symlink(from, to)
			}
			return !info.IsDir() && !info.Mode().IsRegular() && info.Mode().Type() != fs.ModeSymlink, nil
		},
	})
}

// freeze takes away the right to write below a folder, where no mount can. It returns a function that gives it back.
func freeze(env *jobenv.Env, dir string) (thaw func()) {
	modes := map[string]fs.FileMode{}
	chmod := func(path string, mode fs.FileMode) {
		if env.Files().Has(path) { // which a link, or a path through one, is not
			_ = os.Chmod(path, mode)
		}
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil
		}
		if entry.IsDir() && generated.IsTooling(entry.Name()) { // other jobs have the same files
			return fs.SkipDir
		}
		if info, err := entry.Info(); err == nil && info.Mode()&0o200 != 0 {
			modes[path] = info.Mode().Perm()
			chmod(path, info.Mode().Perm()&^0o222)
		}
		return nil
	})
	return func() {
		for path, mode := range modes {
			chmod(path, mode)
		}
	}
}
