package disk

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// ErrLink says that a path goes through a link, where Beneath follows none.
var ErrLink = errors.New("a folder on the way has been replaced by a link")

var errOutside = errors.New("it is outside the folder that may be changed")

// Beneath is a directory in which confined commands can leave links. Its methods take whole paths below it,
// and follow no link there. os.Root alone would follow one that stays inside, and so reach what is hidden there.
type Beneath string

// openDir opens dir one folder at a time. With create, it makes those that are missing.
func (b Beneath) openDir(dir string, create bool) (*os.Root, error) {
	rel, err := b.rel(dir)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(string(b))
	if err != nil {
		return nil, err
	}
	for name := range strings.SplitSeq(rel, "/") {
		next, err := descend(root, name, create)
		root.Close()
		if err != nil {
			return nil, &fs.PathError{Op: "open", Path: dir, Err: err}
		}
		root = next
	}
	return root, nil
}

func descend(root *os.Root, name string, create bool) (*os.Root, error) {
	info, err := root.Lstat(name)
	switch {
	case create && errors.Is(err, fs.ErrNotExist):
		if err := root.Mkdir(name, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
	case err != nil:
		return nil, err
	case info.Mode()&fs.ModeSymlink != 0:
		return nil, ErrLink
	case !info.IsDir():
		return nil, syscall.ENOTDIR
	}
	return root.OpenRoot(name)
}

// rel also takes a path in which the links that lead to b are resolved.
func (b Beneath) rel(path string) (string, error) {
	top := filepath.Clean(string(b))
	path = filepath.Clean(path)
	if !Within(top, path) {
		top = Resolved([]string{top})[0]
	}
	if !Within(top, path) {
		return "", &fs.PathError{Op: "open", Path: path, Err: errOutside}
	}
	return filepath.Rel(top, path)
}

// inParent calls f with the directory that holds path, and the name of path in it.
func (b Beneath) inParent(path string, create bool, f func(dir *os.Root, name string) error) error {
	dir, err := b.openDir(filepath.Dir(path), create)
	if err != nil {
		return err
	}
	defer dir.Close()
	return f(dir, filepath.Base(path))
}

// Lstat is os.Lstat.
func (b Beneath) Lstat(path string) (info fs.FileInfo, err error) {
	err = b.inParent(path, false, func(dir *os.Root, name string) error {
		info, err = dir.Lstat(name)
		return err
	})
	return info, err
}

// Has reports whether path names anything but a link.
func (b Beneath) Has(path string) bool {
	info, err := b.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink == 0
}

// MkdirAll is os.MkdirAll, for directories that only the user can enter.
func (b Beneath) MkdirAll(path string) error {
	dir, err := b.openDir(path, true)
	if err != nil {
		return err
	}
	return dir.Close()
}

// Open opens a regular file for reading.
func (b Beneath) Open(path string) (file *os.File, err error) {
	err = b.inParent(path, false, func(dir *os.Root, name string) error {
		if info, err := dir.Lstat(name); err == nil && !info.Mode().IsRegular() {
			return &fs.PathError{Op: "open", Path: path, Err: errIrregular}
		}
		file, err = onlyRegular(dir.OpenFile(name, readWithoutWaiting, 0))
		return err
	})
	return file, err
}

// ReadFile returns the content of a regular file.
func (b Beneath) ReadFile(path string) ([]byte, error) {
	file, err := b.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

// WriteFile puts a new file in place of any file or link at path, and makes the directories that it needs.
// A reader sees the old content or the new. Nothing is synced.
func (b Beneath) WriteFile(path string, data []byte, perm os.FileMode) error {
	return b.inParent(path, true, func(dir *os.Root, name string) error {
		scratch := "." + name + rand.Text()
		err := dir.WriteFile(scratch, data, perm)
		if err == nil {
			err = dir.Rename(scratch, name)
		}
		if err != nil {
			_ = dir.Remove(scratch)
		}
		return err
	})
}

// Create is os.Create, but that it replaces whatever is at path.
func (b Beneath) Create(path string) (file *os.File, err error) {
	err = b.inParent(path, true, func(dir *os.Root, name string) error {
		if err := dir.RemoveAll(name); err != nil {
			return err
		}
		file, err = dir.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
		return err
	})
	return file, err
}

// RemoveAll is the function of that name.
func (b Beneath) RemoveAll(path string) error {
	err := b.inParent(path, false, func(dir *os.Root, name string) error {
		if err := dir.RemoveAll(name); !errors.Is(err, fs.ErrPermission) {
			return err
		}
		return RemoveAll(path) // which deals with read-only directories
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Prune is the function of that name.
func (b Beneath) Prune(dir string, keep []string) error {
	info, err := b.Lstat(dir)
	if err != nil {
		return err
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		return &fs.PathError{Op: "open", Path: dir, Err: ErrLink}
	}
	return Prune(dir, keep)
}

// Rename is os.Rename.
func (b Beneath) Rename(from, to string) error {
	var names []string
	for _, path := range []string{from, to} {
		dir, err := b.openDir(filepath.Dir(path), false)
		if err != nil {
			return err
		}
		dir.Close()
		name, err := b.rel(path)
		if err != nil {
			return err
		}
		names = append(names, name)
	}
	root, err := os.OpenRoot(string(b))
	if err != nil {
		return err
	}
	defer root.Close()
	return root.Rename(names[0], names[1])
}
