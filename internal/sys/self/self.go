// Package self knows where this program and its cache are.
package self

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/shell"
)

// CacheDir returns the tool's cache directory, creating it if need be, or ""
// if the user has no writable one.
func CacheDir() string {
	base, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	dir := filepath.Join(base, contract.Tool)
	if os.MkdirAll(dir, 0o700) != nil || !isWritable(dir) {
		return ""
	}
	dir, _ = disk.Real(dir)
	return dir
}

// isWritable reports whether this user can write to a directory and those in it.
// A run under sudo leaves some of root's.
func isWritable(dir string) bool {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() && errors.Is(unix.Access(filepath.Join(dir, entry.Name()), unix.W_OK), fs.ErrPermission) {
			return false
		}
	}
	return unix.Access(dir, unix.W_OK) == nil
}

// Command returns a shell line that runs this program with args from any directory.
func Command(args ...string) string { return shell.Join(append([]string{Path()}, args...)) }

// Path returns a path to this program that stays valid after it exits.
func Path() string { return path() }

var path = sync.OnceValue(func() string {
	exe, err := os.Executable()
	if err != nil {
		return contract.Tool
	}
	// "go run" builds into go-build123/b001/exe/, which it deletes on exit.
	if filepath.Base(filepath.Dir(exe)) == "exe" && strings.Contains(exe, "/go-build") {
		if kept, err := keepCopy(exe); err == nil {
			return kept
		}
	}
	return exe
})

func keepCopy(exe string) (string, error) {
	cache := CacheDir()
	if cache == "" {
		return "", os.ErrNotExist
	}
	data, err := os.ReadFile(exe)
	if err != nil {
		return "", err
	}
	kept := filepath.Join(cache, "bin", fmt.Sprintf("%.8x", sha256.Sum256(data)), contract.Tool)
	if disk.Exists(kept) {
		return kept, nil
	}
	if err := os.MkdirAll(filepath.Dir(kept), 0o700); err != nil {
		return "", err
	}
	return kept, disk.WriteFile(kept, data, 0o755)
}
