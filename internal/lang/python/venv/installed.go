package venv

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/lazy"
)

// Candidate is a program that seems to be a Python of some version.
type Candidate struct {
	Program string
	Version lang.Version
}

var versionedName = lazy.Regexp(`^python3\.\d+$`)

// Installed lists the Pythons that a range allows among those on PATH and those of pyenv and uv, the oldest first.
// It goes by their names where it can, and downloads nothing.
func Installed(ctx context.Context, allowed lang.Range) []Candidate {
	var all []Candidate
	for _, dir := range programDirs() {
		all = append(all, candidatesIn(ctx, dir)...)
	}
	all = slices.DeleteFunc(all, func(c Candidate) bool { return !allowed.Allows(c.Version) })
	slices.SortStableFunc(all, func(a, b Candidate) int { return cmp.Compare(a.Version.Minor, b.Version.Minor) })
	return all
}

// FirstUsable returns the first of the candidates that is what it seems, and can make a venv.
func FirstUsable(ctx context.Context, candidates []Candidate) (Interpreter, bool) {
	for _, c := range candidates {
		python, err := inspectCached(ctx, c.Program)
		if err == nil && python.LangVersion() == c.Version && len(python.Seeds) > 0 {
			return python, true
		}
	}
	return Interpreter{}, false
}

// FindAllowed returns usual if the range allows it, or else the installed Python that it allows and that is nearest
// to usual in version. With none, it returns usual all the same.
func FindAllowed(ctx context.Context, usual Interpreter, allowed lang.Range) Interpreter {
	if allowed.Allows(usual.LangVersion()) {
		return usual
	}
	distance := func(c Candidate) int { return max(c.Version.Minor-usual.Minor(), usual.Minor()-c.Version.Minor) }
	candidates := Installed(ctx, allowed)
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return cmp.Compare(distance(a), distance(b)) })
	if python, ok := FirstUsable(ctx, candidates); ok {
		return python
	}
	return usual
}

func programDirs() []string {
	// pyenv has a shim for every version, of which only the selected ones work.
	shims := filepath.Join(pyenvRoot(), "shims")
	dirs := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		return !filepath.IsAbs(dir) || filepath.Clean(dir) == shims
	})
	data := cmp.Or(os.Getenv("XDG_DATA_HOME"), disk.ExpandHome("~/.local/share"))
	uv := cmp.Or(os.Getenv("UV_PYTHON_INSTALL_DIR"), filepath.Join(data, "uv", "python"))
	for _, root := range []string{filepath.Join(pyenvRoot(), "versions"), uv} {
		entries, _ := os.ReadDir(root) // few machines have both
		for _, entry := range entries {
			if !strings.Contains(entry.Name(), "pypy") { // for which few packages have wheels
				dirs = append(dirs, filepath.Join(root, entry.Name(), "bin"))
			}
		}
	}
	return dirs
}

func pyenvRoot() string { return cmp.Or(os.Getenv("PYENV_ROOT"), disk.ExpandHome("~/.pyenv")) }

func candidatesIn(ctx context.Context, dir string) []Candidate {
	var found []Candidate
	entries, _ := os.ReadDir(dir) // PATH may name what does not exist
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, "python3.") && versionedName().MatchString(name) {
			found = append(found, Candidate{filepath.Join(dir, name), lang.FindVersion(name)})
		}
	}
	if len(found) > 0 {
		return found
	}
	// The Python of macOS has no name with its version.
	program := filepath.Join(dir, "python3")
	python, err := inspectCached(ctx, program)
	if err != nil {
		return nil
	}
	return []Candidate{{program, python.LangVersion()}}
}
