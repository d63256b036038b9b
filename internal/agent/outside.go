package agent

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/git"
	"skill-publish-verify/internal/sys/lazy"
)

var pathInLine = lazy.Regexp(`(?:^|[\s'"=(<>:])((?:/|\.\.(?:/|\B))[^\s'";|&<>)*?]*)`)

// systemDirs hold programs and their data, which any task may use.
var systemDirs = strings.Fields("/bin /sbin /lib /lib64 /usr/bin /usr/sbin /usr/lib /usr/include /usr/share /usr/local /etc /dev /proc /sys /nix /System /Library")

// Outside returns the paths beyond a workspace that the reply's tool calls named.
// Only those that exist count, since much that looks like a path is a pattern.
func (r Reply) Outside(workspace string) (paths []string) {
	for _, call := range r.Tools {
		named := []string{call.Path}
		for _, m := range pathInLine().FindAllStringSubmatch(call.Command, -1) {
			// A lone slash divides, unless it is what a search starts from.
			if strings.Trim(m[1], "./") == "" && m[1][0] == '.' && strings.Contains(call.Command, "cd "+m[1]) && strings.Count(call.Command, "cd ") > 1 {
				continue // back from a subdirectory
			}
			if m[1] != "/" && m[1] != "//" || strings.Contains(call.Command, "find / ") || strings.Contains(call.Command, "grep ") && strings.Contains(call.Command+" ", " / ") {
				named = append(named, m[1])
			}
		}
		for _, path := range named {
			if !filepath.IsAbs(path) {
				path = filepath.Join(workspace, path)
			}
			path = filepath.Clean(path)
			usual := func(dir string) bool { return filepath.IsAbs(dir) && dir != "/" && disk.Within(dir, path) }
			if path != "/tmp" && !usual(workspace) && !slices.ContainsFunc(systemDirs, usual) && !slices.ContainsFunc(filepath.SplitList(os.Getenv("PATH")), usual) &&
				!slices.Contains(paths, path) && disk.Exists(path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// HiddenWith returns dirs and the current directory, each with the repository around it, whose history has the same files.
func HiddenWith(dirs ...string) (hidden []string) {
	for _, dir := range append(slices.Clip(dirs), ".") {
		if dir == "" {
			continue
		}
		if dir = disk.Resolved([]string{dir})[0]; filepath.IsAbs(dir) {
			if info, err := os.Stat(dir); err == nil && !info.IsDir() {
				dir = filepath.Dir(dir)
			}
			hidden = append(hidden, dir, git.Top(dir))
		}
	}
	slices.Sort(hidden)
	return slices.DeleteFunc(slices.Compact(hidden), func(dir string) bool { return dir == "" })
}
