package skill

import (
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/disk"
)

// IsDir reports whether a folder is a skill.
func IsDir(dir string) bool {
	name, _ := FindFile(dir)
	return name != ""
}

// IsBundle reports whether a folder is a plugin or a marketplace.
func IsBundle(dir string) bool {
	return disk.Exists(filepath.Join(dir, pluginFile)) || disk.Exists(filepath.Join(dir, marketplaceFile))
}

// IsCases reports whether a folder of this name holds cases, and the skills that are there only for them.
func IsCases(base string) bool { return base == casesDir }

// CanShip reports whether a path is below the skill or plugin in dir, and not among its tests or a tool's own files.
// The path need not exist.
func CanShip(dir, path string) bool {
	if !disk.Within(dir, path) {
		return false
	}
	parts := strings.Split(disk.Rel(dir, path), "/")
	return !IsTests(parts[0]) && !slices.ContainsFunc(parts, func(base string) bool { return !ships(base) })
}
