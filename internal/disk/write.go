// Package disk holds the file operations that have to survive a crash, a full
// disk or a hostile link: durable writes and careful removal.
package disk

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"
)

// WriteFile replaces path durably: a reader, or the next run after a crash,
// sees either the old content or the new. A link at path is replaced, not followed.
func WriteFile(path string, data []byte, perm os.FileMode) error {
	dir := filepath.Dir(path)
	if err := renameio.WriteFile(path, data, perm, renameio.WithTempDir(dir)); err != nil {
		return err
	}
	return SyncDir(dir)
}

// SyncDir makes the entries of a directory durable.
func SyncDir(dir string) error {
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer f.Close()
	// Some network and FUSE file systems cannot sync a directory.
	if err := f.Sync(); err != nil && !errors.Is(err, syscall.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}

// WriteJSON is WriteFile for a value, indented so that people can read it.
func WriteJSON(path string, v any) error {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	if err := enc.Encode(v); err != nil {
		return err
	}
	return WriteFile(path, b.Bytes(), 0o644)
}

// ReadJSON reads a file that WriteJSON wrote.
func ReadJSON(path string, v any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, v); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// Full reports whether err comes from a full disk or an exhausted quota.
func Full(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG)
}

// Exists reports whether path names anything, following links.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Within reports whether path is dir or lies below it. Both must be clean; links are not resolved.
func Within(dir, path string) bool {
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, "/")+"/")
}

// Real returns the absolute path of an existing file, with every link resolved.
func Real(path string) (string, error) {
	if !filepath.IsAbs(path) {
		cwd, err := os.Getwd()
		if err != nil {
			return "", err
		}
		// Joining would clean "link/.." away before the link is resolved.
		path = cwd + "/" + path
	}
	return filepath.EvalSymlinks(path)
}

// ExpandHome replaces a leading ~ with the user's home directory.
func ExpandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		return home + path[1:]
	}
	return path
}

// Common returns the deepest directory that holds all of dirs, which are clean and absolute.
func Common(dirs []string) string {
	if len(dirs) == 0 {
		return "/"
	}
	top := dirs[0]
	for _, dir := range dirs {
		for !Within(top, dir) {
			top = filepath.Dir(top)
		}
	}
	return top
}

// Resolved returns paths with their links resolved, as far as they exist.
func Resolved(paths []string) (all []string) {
	for _, path := range paths {
		if found, err := Real(path); err == nil {
			path = found
		} else if dir, err := Real(filepath.Dir(path)); err == nil {
			path = filepath.Join(dir, filepath.Base(path))
		}
		all = append(all, path)
	}
	return all
}
