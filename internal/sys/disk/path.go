package disk

import (
	"os"
	"path/filepath"
	"strings"
)

// Exists reports whether path names anything, following links.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// IsDir reports whether path names a directory, following links.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Within reports whether path is dir or lies below it. Both must be clean; links are not resolved.
func Within(dir, path string) bool {
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, "/")+"/")
}

// Rel returns the path from one absolute path to another.
func Rel(from, to string) string {
	path, _ := filepath.Rel(from, to) // which fails only for relative paths
	return path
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

// Resolve follows the links in as much of a path as exists.
func Resolve(path string) string {
	if found, err := filepath.EvalSymlinks(path); err == nil {
		return found
	}
	dir := filepath.Dir(path)
	if dir == path {
		return path
	}
	return filepath.Join(Resolve(dir), filepath.Base(path))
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

// IsFile reports whether path names a regular file, following links.
func IsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// FromHere returns a path from the current directory, if it is below that.
func FromHere(path string) string {
	if cwd, err := Real("."); err == nil && Within(cwd, path) {
		return Rel(cwd, path)
	}
	return path
}
