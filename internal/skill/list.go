package skill

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/generated"
)

// List lists the published files of the skill in dir, whose links must be
// resolved. Directories in skip, such as the work root, are passed over.
func List(ctx context.Context, dir string, git *Ignored, skip ...string) (*Tree, error) {
	l := lister{dir: dir, skip: skip, git: git, names: namer(dir)}
	l.tree = &Tree{Entries: map[string]fs.FileMode{}}
	ignored := git.around(ctx, dir)
	if ignored[dir] || ignoresAll(dir, ignored) {
		ignored = nil // the skill is ignored as a whole, so it is published some other way
	}
	l.tree.MainIgnored = ignored[filepath.Join(dir, FileName)]
	if err := l.walk(ctx, ".", ignored); err != nil {
		return nil, err
	}
	if err := l.addLinks(); err != nil {
		return nil, err
	}
	slices.Sort(l.tree.Files)
	return l.tree, nil
}

// ignoresAll reports whether git ignores all that a directory holds, its own files aside.
func ignoresAll(dir string, ignored map[string]bool) bool {
	if !ignored[filepath.Join(dir, FileName)] {
		return false
	}
	entries, _ := os.ReadDir(dir)
	return !slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return !strings.HasPrefix(e.Name(), ".git") && !ignored[filepath.Join(dir, e.Name())]
	})
}

type lister struct {
	dir  string
	skip []string
	git  *Ignored
	// names reports whether SKILL.md names a path.
	names func(path string) bool
	links []string
	bytes int64
	tree  *Tree
}

func (l *lister) leaveOut(name, reason string) {
	l.tree.LeftOut = append(l.tree.LeftOut, contract.LeftOut{Path: name, Reason: reason})
}

func (l *lister) walk(ctx context.Context, rel string, ignored map[string]bool) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	entries, err := os.ReadDir(filepath.Join(l.dir, rel))
	if err != nil && rel == "." {
		return err
	}
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name })
	}
	if rel != "." {
		switch {
		case err != nil:
			l.leaveOut(rel, OutUnreadable)
			return nil
		case has("pyvenv.cfg") || has("conda-meta"):
			l.leaveOut(rel, OutLocal)
			return nil
		case has(".git"):
			ignored = l.git.around(ctx, filepath.Join(l.dir, rel))
		}
		l.tree.Entries[rel] = fs.ModeDir
	}
	isSkill := rel == "." || has(FileName)
	for _, entry := range entries {
		name := path.Join(rel, entry.Name())
		var err error
		switch reason := l.exclusion(name, entry, isSkill, ignored[filepath.Join(l.dir, name)]); {
		case reason != "":
			l.leaveOut(name, reason)
		case entry.IsDir():
			err = l.walk(ctx, name, ignored)
		default:
			err = l.addFile(name, entry)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *lister) exclusion(name string, entry fs.DirEntry, besideSkillMD, ignored bool) string {
	switch base := entry.Name(); {
	case generated.IsTooling(base),
		entry.IsDir() && slices.Contains(l.skip, filepath.Join(l.dir, name)):
		return OutLocal
	case generated.ByUs(filepath.Join(l.dir, name), entry.Type()) && (entry.IsDir() || !l.names(name)):
		return OutOwn
	// Deeper down, "evals" may well be one of the skill's own packages.
	case base == casesDir, base == evalsDir && besideSkillMD:
		return OutTests
	case ignored && name != FileName:
		return OutIgnored
	case entry.Type()&^(fs.ModeDir|fs.ModeSymlink) != 0:
		return OutSpecial
	}
	return ""
}

func (l *lister) addFile(name string, entry fs.DirEntry) error {
	info, err := entry.Info()
	switch {
	case err != nil:
		l.leaveOut(name, OutUnreadable)
	case info.Mode()&fs.ModeSymlink != 0:
		l.links = append(l.links, name)
	default:
		l.tree.Entries[name] = info.Mode()
		l.tree.Files = append(l.tree.Files, name)
		l.bytes += info.Size()
	}
	return l.checkLimits()
}

func (l *lister) checkLimits() error {
	const remedy = "a skill is published whole, so move large data out of it, or have git ignore it"
	switch {
	case len(l.tree.Files)+len(l.links) > contract.MaxSkillFiles:
		return contract.Errorf(contract.CodeLimit, "%s has more than %d files to publish; %s",
			l.dir, contract.MaxSkillFiles, remedy)
	case l.bytes > contract.MaxSkillBytes:
		return contract.Errorf(contract.CodeLimit, "%s has more than %d GiB to publish; %s",
			l.dir, contract.MaxSkillBytes>>30, remedy)
	}
	return nil
}

// addLinks publishes the links that will still work in a copy. An absolute
// link never does, even one that points into the skill.
func (l *lister) addLinks() error {
	if len(l.links) == 0 {
		return nil
	}
	root, err := os.OpenRoot(l.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range l.links {
		_, confined := root.Stat(name)
		target, unconfined := disk.Real(filepath.Join(l.dir, name))
		switch {
		case confined != nil && !errors.Is(confined, fs.ErrNotExist) && unconfined == nil:
			l.leaveOut(name, OutEscaping)
		case confined != nil, target != l.dir && !l.tree.Has(strings.TrimPrefix(target, l.dir+"/")):
			l.leaveOut(name, OutDangling)
		default:
			l.tree.Entries[name] = fs.ModeSymlink
			l.tree.Files = append(l.tree.Files, name)
		}
	}
	return nil
}
