package store

import (
	"os"
	"path/filepath"
	"strings"

	"skill-publish-verify/internal/fidelity/skillfid"
	"skill-publish-verify/internal/sys/disk"
)

// List returns the directories in parent that have a manifest, hidden ones aside.
func List(parent string) []string {
	var dirs []string
	entries, _ := os.ReadDir(parent) // what cannot be read holds no results
	for _, entry := range entries {
		dir := filepath.Join(parent, entry.Name())
		if !strings.HasPrefix(entry.Name(), ".") && hasManifest(dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// IsResult reports whether dir looks like a result of any kind or format, skillfid's too. It checks no digest.
func IsResult(dir string) bool {
	_, ok := peekHeader(dir)
	theirs, _ := skillfid.Identify(dir)
	return ok || theirs.IsResult()
}

// IsResultFile reports whether path is a result's manifest, or a file that the manifest lists.
func IsResultFile(path string) bool {
	h, ok := peekHeader(filepath.Dir(path))
	name := filepath.Base(path)
	theirs, _ := skillfid.Identify(filepath.Dir(path))
	return ok && (name == manifestFile || h.Files[name] != "") || theirs.Holds(name)
}

func hasManifest(dir string) bool { return disk.Exists(filepath.Join(dir, manifestFile)) }

// peekHeader returns the header of the manifest in dir, and whether that is a manifest of ours.
func peekHeader(dir string) (Header, bool) {
	var h Header
	if err := disk.ReadJSON(filepath.Join(dir, manifestFile), &h); err != nil {
		return Header{}, false
	}
	return h, h.Format > 0 && h.Kind != "" && strings.HasPrefix(h.ID, string(h.Kind)+"-")
}
