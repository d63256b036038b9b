// Package generated recognizes the files that a program made and no person wrote: those that other tools keep
// for themselves, and this tool's own reports. It has the only list of folders that a walk passes over.
package generated

import (
	"path"
	"slices"
	"strings"
)

// class says what a name is used for. A name can be in several classes.
type class int

const (
	// tooling is never anyone's work, wherever it is.
	tooling class = 1 << iota
	// local belongs to one machine, though a user may have a reason to point at it.
	local
	// installed is where an installer puts packages.
	installed
	// cache appears by itself when a program runs.
	cache
)

var names = map[string]class{
	".git":         tooling | local,
	"__pycache__":  tooling | local | cache,
	"node_modules": tooling | local | installed | cache,
	".venv":        local | installed | cache,
	"venv":         installed,
	".DS_Store":    local | cache,

	".cache":             cache,
	".dbus":              cache,
	".fontconfig":        cache,
	".ipython":           cache,
	".bash_history":      cache,
	".sqlite_history":    cache,
	".viminfo":           cache,
	".zsh_history":       cache,
	".lesshst":           cache,
	".matplotlib":        cache,
	".mypy_cache":        cache,
	".node_repl_history": cache,
	".npm":               cache,
	".pki":               cache,
	".pytest_cache":      cache,
	".python_history":    cache,
	".ruff_cache":        cache,
	".rustup":            cache,
	".wget-hsts":         cache,
	"package-lock.json":  cache,
	"uv.lock":            cache,
}

// homeCaches are the caches that are known by their path below a home directory.
var homeCaches = []string{
	".config/chromium", ".config/dconf", ".config/go", ".config/google-chrome", ".config/libreoffice",
	".config/matplotlib", ".config/pulse", ".config/uv", ".local/share/pki", ".local/share/pnpm",
	".local/share/uv", ".local/state", "Library/Caches", "go/pkg",
}

// IsTooling reports whether a base name is that of a folder which git or an interpreter keeps for itself.
// No search needs to enter one.
func IsTooling(base string) bool { return names[base]&tooling != 0 }

// IsLocal reports whether a base name is that of something which only makes sense on the machine that made it.
func IsLocal(base string) bool { return names[base]&local != 0 }

// IsInstalled reports whether a path with slashes is, or is below, a folder that an installer fills.
func IsInstalled(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return names[part]&installed != 0 })
}

// IsCache reports whether a path with slashes names something that appears by itself when a program runs.
func IsCache(name string) bool {
	base := path.Base(name)
	if names[base]&cache != 0 || strings.HasSuffix(base, ".egg-info") || strings.HasSuffix(base, ".pyc") {
		return true
	}
	return slices.ContainsFunc(homeCaches, func(dir string) bool { return strings.HasSuffix("/"+name, "/"+dir) })
}
