package batch

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/git"
	"skill-publish-verify/internal/sys/lazy"
)

var pathInLine = lazy.Regexp(`(?:^|[\s'"=(<>:])((?:/|\.\.(?:/|\B))[^\s'";|&<>)*?]*)`)

// systemDirs hold programs and their data, which any task may use.
var systemDirs = []string{
	"/bin", "/sbin", "/lib", "/lib64", "/usr/bin", "/usr/sbin", "/usr/lib", "/usr/include", "/usr/share", "/usr/local",
	"/etc", "/dev", "/proc", "/sys", "/nix", "/System", "/Library",
}

// PathsOutside returns the paths beyond a workspace that a reply's tool calls named.
// Only those that exist count, since much that looks like a path is a pattern.
func PathsOutside(reply agent.Reply, workspace string) []string {
	allowed := slices.Concat([]string{workspace}, systemDirs, filepath.SplitList(os.Getenv("PATH")))
	var paths []string
	for _, call := range reply.Tools {
		for _, path := range append([]string{call.Path}, pathsInCommand(call.Command)...) {
			if !filepath.IsAbs(path) {
				path = filepath.Join(workspace, path)
			}
			path = filepath.Clean(path)
			if path != "/tmp" && !withinAny(allowed, path) && !slices.Contains(paths, path) && disk.Exists(path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func withinAny(dirs []string, path string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool {
		return filepath.IsAbs(dir) && dir != "/" && disk.Within(dir, path)
	})
}

func pathsInCommand(line string) []string {
	var paths []string
	for _, match := range pathInLine().FindAllStringSubmatch(line, -1) {
		path := match[1]
		isDivision := (path == "/" || path == "//") && !searchesRoot(line)
		if !isDivision && !returnsFromSubdirectory(line, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func searchesRoot(line string) bool {
	return strings.Contains(line, "find / ") || strings.Contains(line, "grep ") && strings.Contains(line+" ", " / ")
}

// returnsFromSubdirectory reports whether path is the ".." of a line like "cd sub; make; cd ..".
func returnsFromSubdirectory(line, path string) bool {
	onlyParents := path[0] == '.' && strings.Trim(path, "./") == ""
	return onlyParents && strings.Contains(line, "cd "+path) && strings.Count(line, "cd ") > 1
}

// DirsToHide returns, for Config.Hidden, the directories of paths and the current one.
// The repository around each is added, since its history has the same files.
func DirsToHide(paths ...string) []string {
	var hidden []string
	for _, path := range append(slices.Clip(paths), ".") {
		if path == "" {
			continue
		}
		dir := disk.Resolved([]string{path})[0]
		if !filepath.IsAbs(dir) {
			continue
		}
		if info, err := os.Stat(dir); err == nil && !info.IsDir() {
			dir = filepath.Dir(dir)
		}
		hidden = append(hidden, dir, git.Top(dir))
	}
	slices.Sort(hidden)
	return slices.DeleteFunc(slices.Compact(hidden), func(dir string) bool { return dir == "" })
}
