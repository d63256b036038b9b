package jobenv

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/proc"
)

//go:embed interpreter.py
var interpreterScript string

const installPython = "install Python 3.8 or newer (Debian and Ubuntu: apt install python3 python3-venv; macOS: brew install python), or name one with --python"

// Python describes a base interpreter: never a shim, and never a venv's link to one.
type Python struct {
	Executable string `json:"executable"`
	Prefix     string `json:"prefix"`
	Version    string `json:"version"`
	// SitePackages is where a venv of this interpreter keeps packages, relative to the venv.
	SitePackages string `json:"site_packages"`
	// Lib64 is set if the interpreter may expect lib64 beside lib.
	Lib64 bool `json:"lib64"`
	// Seeds are the wheels, or failing that the installed directories, of pip and setuptools.
	Seeds []string `json:"seeds"`
}

// ShortVersion returns, say, "3.12".
func (p Python) ShortVersion() string {
	return p.Version[:max(0, strings.LastIndexByte(p.Version, '.'))]
}

// Minor returns the 12 of 3.12.
func (p Python) Minor() int {
	minor, _ := strconv.Atoi(strings.TrimPrefix(p.ShortVersion(), "3."))
	return minor
}

// FindPython resolves the interpreter that the user named, or else the first
// that works of python3 and python on PATH.
func FindPython(ctx context.Context, named, cacheDir string) (Python, error) {
	candidates := []string{"python3", "python"}
	if named != "" {
		candidates = []string{named}
	}
	var first error
	for _, name := range candidates {
		program, err := exec.LookPath(name)
		if err == nil {
			var python Python
			if python, err = inspectCached(ctx, program, cacheDir); err == nil {
				return python, nil
			}
		}
		if first == nil {
			first = err
		}
	}
	return Python{}, contract.Errorf(contract.CodeIsolate, "no usable Python (%w); %s", first, installPython)
}

// inspectCached spares most jobs the start of an interpreter, which behind a
// version manager's shim takes longer than all the rest of the first step.
func inspectCached(ctx context.Context, program, cacheDir string) (Python, error) {
	if cacheDir == "" {
		return inspect(ctx, program)
	}
	var entry struct {
		Python Python `json:"python"`
		Stamp  string `json:"stamp"`
	}
	path := filepath.Join(cacheDir, "interpreters", digest(interpreterScript, program, stamp(program), versionChoice())+".json")
	if disk.ReadJSON(path, &entry) == nil && entry.Stamp == entry.Python.stamp() {
		return entry.Python, nil
	}
	python, err := inspect(ctx, program)
	// What an unknown wrapper picks may depend on anything, and a Python without pip may be given one.
	if err == nil && len(python.Seeds) > 0 && !isWrapper(program) && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		entry.Python, entry.Stamp = python, python.stamp()
		_ = disk.WriteJSON(path, entry) // only a cache
	}
	return python, err
}

func inspect(ctx context.Context, program string) (Python, error) {
	var python Python
	// A shim needs the user's own variables to make its choice; -I keeps them from Python itself.
	result, err := proc.Check(ctx, proc.Command{Argv: []string{program, "-I", "-c", interpreterScript}, Env: os.Environ(), Timeout: 30 * time.Second})
	if err != nil {
		return python, err
	}
	if err := json.Unmarshal([]byte(excerpt.LastLines(result.Stdout.String(), 1)), &python); err != nil || python.Executable == "" {
		return python, fmt.Errorf("%s does not answer like a Python interpreter", program)
	}
	return python, nil
}

func (p Python) stamp() string { return stamp(append([]string{p.Executable}, p.Seeds...)...) }

// stamp changes when any of the files does.
func stamp(paths ...string) string {
	var b strings.Builder
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprintln(&b, path, info.Size(), info.ModTime().UnixNano())
		}
	}
	return b.String()
}

func digest(parts ...string) string {
	return fmt.Sprintf("%.10x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}

func isWrapper(program string) bool {
	f, err := os.Open(program)
	if err != nil {
		return true
	}
	defer f.Close()
	var start [2]byte
	_, _ = f.Read(start[:])
	return string(start[:]) == "#!" && filepath.Base(filepath.Dir(program)) != "shims"
}

// versionChoice covers what pyenv, asdf and mise look at to pick an interpreter.
func versionChoice() string {
	variables := slices.DeleteFunc(os.Environ(), func(v string) bool {
		return !slices.ContainsFunc([]string{"PATH=", "PYENV_", "ASDF_", "MISE_", "DEVELOPER_DIR="}, func(p string) bool { return strings.HasPrefix(v, p) })
	})
	slices.Sort(variables)
	pyenv := os.Getenv("PYENV_ROOT")
	if pyenv == "" {
		pyenv = disk.ExpandHome("~/.pyenv")
	}
	files := []string{pyenv + "/version", pyenv + "/versions", disk.ExpandHome("~/.tool-versions"), disk.ExpandHome("~/.config/mise/config.toml")}
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, name := range []string{".python-version", ".tool-versions", "mise.toml", ".mise.toml", "mise.local.toml"} {
			files = append(files, filepath.Join(dir, name))
		}
	}
	return strings.Join(variables, "\n") + stamp(files...)
}
