package skill

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/generated"
)

// Lister lists skills as they ship. What skills share is read once. It is safe for concurrent use.
type Lister struct {
	// Alone takes each skill by itself, even if it ships in a plugin.
	Alone bool
	// Skip has directories to pass over, such as the work root.
	Skip []string

	marketplaces once[marketplace]
	isPlugin     once[bool]
	plugins      once[*plugin]
}

// List lists the published files of the skill in dir by itself; see Lister.
func List(ctx context.Context, dir string, git *Ignored, skip ...string) (*Tree, error) {
	return (&Lister{Alone: true, Skip: skip}).List(ctx, dir, git)
}

// List lists the published files of the skill in dir, whose links must be resolved.
// The rest of its plugin is read only as far as the tree is asked about it, for as long as ctx lasts.
func (l *Lister) List(ctx context.Context, dir string, git *Ignored) (*Tree, error) {
	w := walker{dir: dir, skip: l.Skip, git: git, names: namer(dir), limit: skillLimit, tree: newTree()}
	w.bounds = l.locate(ctx, dir)
	if w.top != "" {
		w.tree.PluginRoot = disk.Rel(dir, w.top)
		w.tree.PluginPath = disk.Rel(w.top, dir)
		w.tree.source = l.plugins.get(w.top, func() *plugin { return newPlugin(ctx, w.bounds, git, l.Skip) })
	}
	repo := publishing(ctx, git, dir, FileName)
	if repo.inGit() {
		w.tree.getLF = func(names []string) []string { return convertedByGit(ctx, dir, names) }
	}
	w.tree.MainIgnored = repo.ignored[filepath.Join(dir, FileName)]
	if err := w.walk(ctx, ".", repo); err != nil {
		return nil, err
	}
	w.dropDanglingLinks()
	slices.Sort(w.tree.Files)
	return w.tree, nil
}

// once computes a value once for each key. It is safe for concurrent use.
type once[V any] struct{ values sync.Map }

func (o *once[V]) get(key string, compute func() V) V {
	value, known := o.values.Load(key)
	if !known {
		value, _ = o.values.LoadOrStore(key, sync.OnceValue(compute))
	}
	return value.(func() V)()
}

// publishing returns what git says of the folder that main makes a skill or a plugin.
// One that git ignores as a whole is published some other way.
func publishing(ctx context.Context, git *Ignored, dir, main string) checkout {
	repo := git.around(ctx, dir)
	if repo.ignored[dir] || repo.ignored[filepath.Join(dir, main)] && ignoresAll(dir, repo.ignored) {
		return checkout{}
	}
	return repo
}

// ignoresAll reports whether git ignores all that a directory holds, its own files aside.
func ignoresAll(dir string, ignored map[string]bool) bool {
	entries, _ := os.ReadDir(dir)
	return !slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return !strings.HasPrefix(e.Name(), ".git") && !ignored[filepath.Join(dir, e.Name())]
	})
}

// size is how much there is to copy.
type size struct {
	files int
	bytes int64
}

var skillLimit = size{contract.MaxSkillFiles, contract.MaxSkillBytes}

func (s size) plus(other size) size { return size{s.files + other.files, s.bytes + other.bytes} }

func (s size) exceeds(limit size) bool { return s.files > limit.files || s.bytes > limit.bytes }

// walker fills a tree with what is published below dir.
type walker struct {
	dir string
	bounds
	skip []string
	git  *Ignored
	// names reports whether SKILL.md names a path.
	names func(path string) bool
	limit size

	// following has the targets of the links that the walk is below.
	following []string
	size      size
	tree      *Tree
}

func (w *walker) leaveOut(name, reason string) {
	w.tree.LeftOut = append(w.tree.LeftOut, contract.LeftOut{Path: name, Reason: reason})
}

// place returns where a path of the tree really is, which is elsewhere below a link that was followed.
func (w *walker) place(name string) string {
	path := filepath.Join(w.dir, name)
	if len(w.following) == 0 {
		return path
	}
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		return filepath.Join(dir, filepath.Base(path))
	}
	return path
}

func (w *walker) walk(ctx context.Context, rel string, repo checkout) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	entries, err := os.ReadDir(filepath.Join(w.dir, rel))
	if err != nil && rel == "." {
		return err
	}
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name })
	}
	if rel != "." {
		switch {
		case err != nil:
			w.leaveOut(rel, OutUnreadable)
			return nil
		case has("pyvenv.cfg") || has("conda-meta"):
			w.leaveOut(rel, OutLocal)
			return nil
		case has(".git"):
			repo = w.git.around(ctx, w.place(rel))
		}
	}
	before := len(w.tree.Files)
	isSkill := rel == "." || has(FileName)
	for _, entry := range entries {
		if err := w.add(ctx, path.Join(rel, entry.Name()), entry, isSkill, repo); err != nil {
			return err
		}
	}
	switch {
	case rel == ".":
	case repo.inGit() && len(w.tree.Files) == before:
		w.leaveOut(rel, OutEmpty)
	default:
		w.tree.Entries[rel] = fs.ModeDir
	}
	return nil
}

func (w *walker) add(ctx context.Context, name string, entry fs.DirEntry, besideSkillMD bool, repo checkout) error {
	place := w.place(name)
	switch reason := w.exclusion(name, entry, besideSkillMD, repo.ignored[place]); {
	case reason != "":
		w.leaveOut(name, reason)
		return nil
	case entry.IsDir():
		return w.walk(ctx, name, repo)
	case entry.Type()&fs.ModeSymlink != 0:
		return w.addLink(ctx, name)
	}
	info, err := entry.Info()
	if err != nil {
		w.leaveOut(name, OutUnreadable)
		return nil
	}
	mode, tracked := repo.modes[place]
	if !tracked {
		mode = info.Mode()
	}
	return w.addFile(name, mode, info.Size())
}

func (w *walker) exclusion(name string, entry fs.DirEntry, besideSkillMD, ignored bool) string {
	switch base := path.Base(name); {
	case generated.IsTooling(base),
		entry.IsDir() && slices.Contains(w.skip, filepath.Join(w.dir, name)):
		return OutLocal
	case generated.ByUs(filepath.Join(w.dir, name), entry.Type()) && (entry.IsDir() || !w.names(name)):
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

func (w *walker) addFile(name string, mode fs.FileMode, bytes int64) error {
	w.tree.Entries[name] = mode
	w.tree.Files = append(w.tree.Files, name)
	w.size = w.size.plus(size{1, bytes})

	const remedy = "a skill is published whole, so move large data out of it, or have git ignore it"
	switch {
	case w.size.files > w.limit.files:
		return contract.Errorf(contract.CodeLimit, "%s has more than %d files to publish; %s",
			w.dir, w.limit.files, remedy)
	case w.size.bytes > w.limit.bytes:
		return contract.Errorf(contract.CodeLimit, "%s has more than %d GiB to publish; %s",
			w.dir, w.limit.bytes>>30, remedy)
	}
	return nil
}
