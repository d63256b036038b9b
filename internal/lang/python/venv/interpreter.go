package venv

import (
	"cmp"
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
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/sys/self"
)

//go:embed interpreter.py
var interpreterScript string

const installPython = "install Python 3.8 or newer " +
	"(Debian and Ubuntu: apt install python3 python3-venv; macOS: brew install python), " +
	"or name one with --python"

// Interpreter describes a base interpreter: never a shim, and never a venv's link to one.
type Interpreter struct {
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
func (p Interpreter) ShortVersion() string {
	return p.Version[:max(0, strings.LastIndexByte(p.Version, '.'))]
}

// Minor returns the 12 of 3.12.
func (p Interpreter) Minor() int {
	minor, _ := strconv.Atoi(strings.TrimPrefix(p.ShortVersion(), "3."))
	return minor
}

// LangVersion returns the version without its patch number.
func (p Interpreter) LangVersion() lang.Version { return lang.Version{Major: 3, Minor: p.Minor()} }

// Find resolves the interpreter that the user named, or else the first that works of python3 and python on PATH.
func Find(ctx context.Context, named string) (Interpreter, error) {
	candidates := []string{"python3", "python"}
	if named != "" {
		candidates = []string{named}
	}
	var first error
	for _, name := range candidates {
		python, err := inspectCached(ctx, name)
		if err == nil {
			return python, nil
		}
		first = cmp.Or(first, err)
	}
	return Interpreter{}, contract.Errorf(contract.CodeIsolate, "no usable Python (%w); %s", first, installPython)
}

// cacheEntry holds as long as its stamp is still the interpreter's.
type cacheEntry struct {
	Interpreter Interpreter `json:"python"`
	Stamp       string      `json:"stamp"`
}

// inspectCached spares most jobs the start of an interpreter, which behind a
// version manager's shim takes longer than all the rest of the first step.
func inspectCached(ctx context.Context, name string) (Interpreter, error) {
	program, err := exec.LookPath(name)
	if err != nil {
		return Interpreter{}, err
	}
	cacheDir := self.CacheDir()
	if cacheDir == "" {
		return inspect(ctx, program)
	}
	key := digest(interpreterScript, program, stamp(program), versionChoice())
	path := filepath.Join(cacheDir, "interpreters", key+".json")
	var entry cacheEntry
	if disk.ReadJSON(path, &entry) == nil && entry.Stamp == entry.Interpreter.stamp() {
		return entry.Interpreter, nil
	}
	python, err := inspect(ctx, program)
	if err != nil {
		return python, err
	}
	// What an unknown wrapper picks may depend on anything, and a Python without pip may be given one.
	if len(python.Seeds) > 0 && !isWrapper(program) && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		_ = disk.WriteJSON(path, cacheEntry{Interpreter: python, Stamp: python.stamp()}) // only a cache
	}
	return python, nil
}

func inspect(ctx context.Context, program string) (Interpreter, error) {
	var python Interpreter
	// A shim needs the user's own variables to make its choice; -I keeps them from Python itself.
	argv := []string{program, "-I", "-c", interpreterScript}
	result, err := proc.Check(ctx, proc.Command{Argv: argv, Env: os.Environ(), Timeout: 30 * time.Second})
	if err != nil {
		return python, err
	}
	answer := excerpt.LastLines(result.Stdout.String(), 1)
	if err := json.Unmarshal([]byte(answer), &python); err != nil || python.Executable == "" {
		return python, fmt.Errorf("%s does not answer like a Python interpreter", program)
	}
	return python, nil
}

func (p Interpreter) stamp() string { return stamp(append([]string{p.Executable}, p.Seeds...)...) }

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
	prefixes := []string{"PATH=", "PYENV_", "ASDF_", "MISE_", "DEVELOPER_DIR="}
	variables := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
	slices.Sort(variables)
	pyenv := pyenvRoot()
	files := []string{
		pyenv + "/version", pyenv + "/versions",
		disk.ExpandHome("~/.tool-versions"), disk.ExpandHome("~/.config/mise/config.toml"),
	}
	names := []string{".python-version", ".tool-versions", "mise.toml", ".mise.toml", "mise.local.toml"}
	for dir, _ := os.Getwd(); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, name := range names {
			files = append(files, filepath.Join(dir, name))
		}
	}
	return strings.Join(variables, "\n") + stamp(files...)
}
