package skill

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"skill-publish-verify/internal/sys/disk"
)

// addLink publishes a link that will still work in a copy. An absolute link never does, even one that points into
// the skill. Where a link leads to another part of a plugin's marketplace, a host copies what it leads to.
func (w *walker) addLink(ctx context.Context, name string) error {
	link := w.place(name)
	target, err := disk.Real(link)
	switch {
	case err != nil:
		w.leaveOut(name, OutDangling)
	case len(w.following) == 0 && staysIn(cmp.Or(w.top, w.dir), link):
		w.tree.Links[name] = disk.Rel(w.dir, target)
		return w.addFile(name, fs.ModeSymlink, 0)
	case w.market != "" && staysIn(w.market, link) && !w.loops(link, target):
		return w.follow(ctx, name, target)
	default:
		w.leaveOut(name, OutEscaping)
	}
	return nil
}

// staysIn reports whether a link that leads somewhere gets there without leaving dir.
func staysIn(dir, link string) bool {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return false
	}
	defer root.Close()
	_, err = root.Stat(disk.Rel(dir, link))
	return err == nil || errors.Is(err, fs.ErrNotExist)
}

func (w *walker) loops(link, target string) bool {
	return disk.Within(target, link) || disk.Within(target, w.dir) || slices.Contains(w.following, target)
}

// follow publishes what a link leads to, in the link's place.
func (w *walker) follow(ctx context.Context, name, target string) error {
	info, err := os.Stat(target)
	if err != nil {
		w.leaveOut(name, OutUnreadable)
		return nil
	}
	repo := w.git.around(ctx, w.market)
	for above := target; above != w.market && disk.Within(w.market, above); above = filepath.Dir(above) {
		if repo.ignored[above] || !ships(filepath.Base(above)) {
			w.leaveOut(name, OutDangling)
			return nil
		}
	}
	switch {
	case info.Mode().IsRegular():
		return w.addFile(name, cmp.Or(repo.modes[target], info.Mode()), info.Size())
	case !info.IsDir():
		w.leaveOut(name, OutSpecial)
		return nil
	}
	w.following = append(w.following, target)
	defer func() { w.following = w.following[:len(w.following)-1] }()
	return w.walk(ctx, name, repo)
}

// dropDanglingLinks takes back the links to what is not published, which is known only after the walk.
func (w *walker) dropDanglingLinks() {
	t := w.tree
	for _, name := range slices.Sorted(maps.Keys(t.Links)) {
		if target := t.Links[name]; target != "." && !t.Has(target) && t.WhyLeftOut(target) != OutTooLarge {
			w.leaveOut(name, OutDangling)
			delete(t.Entries, name)
			delete(t.Links, name)
		}
	}
	t.Files = slices.DeleteFunc(t.Files, func(name string) bool { return !t.Has(name) })
}
