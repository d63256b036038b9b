package self

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
)

// CacheDir returns the tool's cache directory, creating it if need be, or ""
// if the user has no writable one. A write to it may still fail, and must then stop nothing.
func CacheDir() string {
	base, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	dir := filepath.Join(base, contract.Tool)
	if !isReachable(dir) || os.MkdirAll(dir, 0o700) != nil {
		return ""
	}
	dir, err = disk.Real(dir)
	if err != nil || !isReachable(dir) || !isWritable(dir) {
		return ""
	}
	return dir
}

// ProgramCacheDir is CacheDir for files that are to be run.
func ProgramCacheDir() string {
	dir := CacheDir()
	if dir == "" || disk.TryExec(dir) != nil {
		return ""
	}
	return dir
}

// isReachable reports whether root could reach dir without its privileges, which it loses in a sandbox.
// Under sudo, HOME may be another user's.
func isReachable(dir string) bool {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && isForeignToRoot(info) && info.Mode()&0o001 == 0 {
			return false
		}
	}
	return true
}

// isWritable reports whether this user can write to a directory and those in it.
// A run under sudo leaves some of root's.
func isWritable(dir string) bool {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() && !isOpenToUser(filepath.Join(dir, entry.Name())) {
			return false
		}
	}
	return isOpenToUser(dir) && disk.TryWrite(dir) == nil
}

func isOpenToUser(dir string) bool {
	info, err := os.Stat(dir)
	if err != nil || isForeignToRoot(info) && info.Mode()&0o007 != 0o007 {
		return false
	}
	return unix.Access(dir, unix.R_OK|unix.W_OK|unix.X_OK) == nil
}

// isForeignToRoot reports whether this process is root's, and the file is not.
func isForeignToRoot(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && os.Geteuid() == 0 && stat.Uid != 0
}
