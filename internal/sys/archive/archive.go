// Package archive unpacks a zip file that a stranger may have made.
package archive

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"skill-publish-verify/internal/sys/disk"
)

// Limit bounds what an archive unpacks to. Folders may be as many as files.
type Limit struct {
	Files int
	Bytes uint64
}

// ErrLimit is in the chain of the error for an archive that is too large.
var ErrLimit = errors.New("it is too large")

const maxLinkBytes = 4096

// entry is one that is unpacked.
type entry struct {
	*zip.File
	// name is clean, with slashes.
	name string
}

// Names returns the paths that Unpack would make.
func Names(file string) (names []string, err error) {
	err = read(file, func(entries []entry) error {
		for _, e := range entries {
			names = append(names, e.name)
		}
		return nil
	})
	return names, err
}

// Unpack fills the empty directory dir. It refuses an archive with an entry or a link that leads out of it.
func Unpack(ctx context.Context, file, dir string, limit Limit) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return read(file, func(entries []entry) error {
		if err := check(entries, limit); err != nil {
			return err
		}
		return unpack(ctx, root, entries)
	})
}

func read(file string, use func([]entry) error) error {
	f, err := disk.Open(file)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	reader, err := zip.NewReader(f, info.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // check names the entry
		return err
	}
	var entries []entry
	for _, f := range reader.File {
		// Some programs on Windows write backslashes.
		name := path.Clean(strings.ReplaceAll(f.Name, `\`, "/"))
		if name != "." && !slices.ContainsFunc(strings.Split(name, "/"), isPassedOver) {
			entries = append(entries, entry{File: f, name: name})
		}
	}
	return use(entries)
}

// isPassedOver is true of .git, since a repository's settings can name programs for git to run.
func isPassedOver(base string) bool { return base == "__MACOSX" || strings.EqualFold(base, ".git") }

// check goes by the sizes that the archive states. Package zip fails on an entry that has more, so they are real.
func check(entries []entry, limit Limit) error {
	files := 0
	left := limit.Bytes
	folders := map[string]bool{}
	for _, e := range entries {
		const encrypted = 1
		switch {
		case !filepath.IsLocal(e.name):
			return fmt.Errorf("its entry %q leads out of its folder", e.Name)
		case e.Flags&encrypted != 0:
			return errors.New("it needs a password")
		case e.UncompressedSize64 > left:
			return fmt.Errorf("%w, with more than %d MiB once unpacked", ErrLimit, limit.Bytes>>20)
		}
		left -= e.UncompressedSize64
		dir := e.name
		if !e.isDir() {
			dir = path.Dir(dir)
			files++
		}
		for ; dir != "." && !folders[dir]; dir = path.Dir(dir) {
			folders[dir] = true
		}
		if max(files, len(folders)) > limit.Files {
			return fmt.Errorf("%w, with more than %d files or folders", ErrLimit, limit.Files)
		}
	}
	return nil
}

func unpack(ctx context.Context, root *os.Root, entries []entry) error {
	var links []entry
	for _, e := range entries {
		err := root.MkdirAll(path.Dir(e.name), 0o755)
		switch {
		case err != nil:
		case e.isDir():
			err = root.MkdirAll(e.name, 0o755)
		case e.Mode()&fs.ModeSymlink != 0:
			links = append(links, e)
		default:
			err = e.write(root)
		}
		if err := cmp.Or(ctx.Err(), e.explain(err)); err != nil {
			return err
		}
	}
	// Links come last, so that nothing is written through one.
	for _, e := range links {
		if err := e.link(root); err != nil {
			return e.explain(err)
		}
	}
	// A link may also lead out by way of another.
	for _, e := range links {
		_, err := root.Stat(e.name)
		_, isFromSystem := errors.AsType[syscall.Errno](err) // as for a dangling link, and unlike a refusal by root
		if err != nil && !isFromSystem {
			return e.explain(errLeaves)
		}
	}
	return nil
}

var errLeaves = errors.New("it is a link that leads out of the archive")

func (e entry) isDir() bool { return e.Mode().IsDir() || strings.HasSuffix(e.Name, `\`) }

func (e entry) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("its entry %q: %w", e.Name, err)
}

// permissions are those that were packed, if the archive was made on a system that has any.
func (e entry) permissions() fs.FileMode {
	const unix, macOS = 3, 19
	system := e.CreatorVersion >> 8
	if (system == unix || system == macOS) && e.Mode().Perm() != 0 {
		return e.Mode().Perm() | 0o400
	}
	return 0o644
}

func (e entry) write(root *os.Root) error {
	content, err := e.Open()
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	f, err := root.OpenFile(e.name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer f.Close()
	if _, err := io.Copy(f, content); err != nil {
		return err
	}
	return f.Chmod(e.permissions())
}

func (e entry) link(root *os.Root) error {
	content, err := e.Open()
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	text, err := io.ReadAll(io.LimitReader(content, maxLinkBytes))
	if err != nil {
		return err
	}
	target := string(text)
	if path.IsAbs(target) || !filepath.IsLocal(path.Join(path.Dir(e.name), target)) {
		return errLeaves
	}
	return root.Symlink(target, e.name)
}
