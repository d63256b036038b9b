package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// RemoveAll is os.RemoveAll for trees with read-only directories, such as a
// Go module cache. It never follows a link.
func RemoveAll(path string) error {
	err := os.RemoveAll(path)
	if !errors.Is(err, fs.ErrPermission) {
		return err
	}
	_ = filepath.WalkDir(path, func(p string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() {
			_ = os.Chmod(p, 0o700) // a failure shows in the removal below
		}
		return nil
	})
	return os.RemoveAll(path)
}

// Prune removes everything in dir but the paths in keep, which are relative to
// it. A kept directory stays whole. It never follows a link.
func Prune(dir string, keep []string) error {
	whole := map[string]bool{} // false for a directory that only leads to something kept
	for _, path := range keep {
		whole[path] = true
	}
	for _, path := range keep {
		for p := filepath.Dir(path); p != "." && p != "/" && !whole[p]; p = filepath.Dir(p) {
			whole[p] = false
		}
	}
	return prune(dir, ".", whole)
}

func prune(root, rel string, whole map[string]bool) error {
	dir := filepath.Join(root, rel)
	if info, err := os.Lstat(dir); err == nil && info.Mode().Perm()&0o700 != 0o700 {
		_ = os.Chmod(dir, info.Mode().Perm()|0o700) // a failure shows below
	}
	entries, err := os.ReadDir(dir)
	errs := []error{err}
	for _, entry := range entries {
		path := filepath.Join(rel, entry.Name())
		switch all, kept := whole[path]; {
		case all:
		case kept && entry.IsDir():
			errs = append(errs, prune(root, path, whole))
		default:
			errs = append(errs, RemoveAll(filepath.Join(root, path)))
		}
	}
	return errors.Join(errs...)
}
