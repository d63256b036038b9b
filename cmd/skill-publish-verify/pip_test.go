package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/shell"
)

// alwaysRealPip is set by the build tag live. Otherwise jobs get testdata/fake_pip.py for
// their pip, unless a test asks for the real one, which takes most of a second for each call.
var alwaysRealPip bool

// testPath returns the PATH that tests start with. That of this process leads to the real pip.
func testPath() string {
	if alwaysRealPip {
		return os.Getenv("PATH")
	}
	return filepath.Join(sharedDir, "shims") + ":" + os.Getenv("PATH")
}

// pythonShim is a python3 that names another wheel when it is asked where its pip is.
const pythonShim = `#!/bin/sh
case "$*" in
*ensurepip*) %[1]s "$@" | sed %[2]s ;;
*) exec %[1]s "$@" ;;
esac
`

// writeFakePip builds the stand-in's wheel, and the python3 that leads to it.
func writeFakePip() error {
	source, err := os.ReadFile("testdata/fake_pip.py")
	if err != nil {
		return err
	}
	wheel := filepath.Join(sharedDir, "pip-0-py3-none-any.whl")
	err = writeZip(wheel, map[string]string{
		"pip/__init__.py":           "",
		"pip/__main__.py":           "from pip._internal.cli.main import main\nmain()\n",
		"pip/_internal/cli/main.py": string(source),
	})
	if err != nil {
		return err
	}
	// The python3 on PATH may be a version manager's shim, which is slow to start.
	python, err := exec.Command("python3", "-c", "import sys; print(sys.executable, end='')").Output()
	if err != nil {
		return fmt.Errorf("python3: %w", err)
	}
	swapSeeds := fmt.Sprintf(`s|"seeds": \[[^]]*\]|"seeds": [%q]|`, wheel)
	shim := fmt.Sprintf(pythonShim, shell.Quote(string(python)), shell.Quote(swapSeeds))
	// The program caches a script's answer only if it lies in a directory of this name.
	path := filepath.Join(sharedDir, "shims", "python3")
	if err := writeFile(path, shim); err != nil {
		return err
	}
	return os.Chmod(path, 0o755)
}

// writeWheel builds version 1.0 of a distribution with one module.
func writeWheel(dir, name, module string, requires ...string) error {
	base := strings.ReplaceAll(name, "-", "_") + "-1.0"
	info := base + ".dist-info/"
	var metadata strings.Builder
	fmt.Fprintf(&metadata, "Metadata-Version: 2.1\nName: %s\nVersion: 1.0\n", name)
	for _, requirement := range requires {
		fmt.Fprintf(&metadata, "Requires-Dist: %s\n", requirement)
	}
	return writeZip(filepath.Join(dir, base+"-py3-none-any.whl"), map[string]string{
		module + ".py":    "VALUE = 1\n",
		info + "METADATA": metadata.String(),
		info + "WHEEL":    "Wheel-Version: 1.0\nGenerator: test\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
		info + "RECORD":   fmt.Sprintf("%s.py,,\n%[2]sMETADATA,,\n%[2]sWHEEL,,\n%[2]sRECORD,,\n", module, info),
	})
}

func writeZip(path string, files map[string]string) error {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, err := archive.Create(name)
		if err != nil {
			return err
		}
		if _, err := io.WriteString(entry, files[name]); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return writeFile(path, data.String())
}
