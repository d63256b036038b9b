package agentconfig

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/git"
)

// GitPrefix starts a side that is a revision, not a directory.
const GitPrefix = "git:"

// IsRevision reports whether a side names a revision.
func IsRevision(side string) bool { return strings.HasPrefix(side, GitPrefix) }

// source is a tree of files. Its methods do not follow links.
type source interface {
	// mode returns false for a name that does not exist.
	mode(name string) (fs.FileMode, bool)
	// list returns the base names of a directory's entries.
	list(dir string) []string
	// read returns a file's content, or a link's target.
	read(name string) ([]byte, error)
}

// openSource opens a side. A revision is looked up from repoDir.
func openSource(ctx context.Context, repoDir, side string) (source, error) {
	if ref, ok := strings.CutPrefix(side, GitPrefix); ok {
		return openRevision(ctx, git.Repo{Dir: repoDir}, ref)
	}
	dir, err := disk.Real(disk.ExpandHome(side))
	if err != nil || !disk.IsDir(dir) {
		return nil, contract.Errorf(contract.CodeInput,
			"%s is not a directory; name the top of a project, or a revision as git:REF", side)
	}
	return directory(dir), nil
}

// withCancellation adds the context's error, if it has one, so that an interrupt is not taken for bad input.
func withCancellation(ctx context.Context, err error) error {
	if canceled := ctx.Err(); canceled != nil {
		return errors.Join(canceled, err)
	}
	return err
}

// directory is a source on disk.
type directory string

func (d directory) mode(name string) (fs.FileMode, bool) {
	info, err := os.Lstat(filepath.Join(string(d), name))
	if err != nil {
		return 0, false
	}
	return info.Mode(), true
}

func (d directory) list(dir string) []string {
	var names []string
	entries, _ := os.ReadDir(filepath.Join(string(d), dir))
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func (d directory) read(name string) ([]byte, error) {
	full := filepath.Join(string(d), name)
	if target, err := os.Readlink(full); err == nil {
		// An absolute target may lie in the project. Made relative, it can be followed like any other.
		if filepath.IsAbs(target) {
			target, err = filepath.Rel(filepath.Dir(full), disk.Resolved([]string{target})[0])
		}
		return []byte(target), err
	}
	if info, err := os.Stat(full); err == nil && info.Size() > maxBytes {
		return nil, errTooLarge
	}
	return os.ReadFile(full)
}
