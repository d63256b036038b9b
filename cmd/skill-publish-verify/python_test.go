package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"skill-publish-verify/internal/sys/shell"
)

// pipKind is the pip that a test's jobs get. Each kind has a python3 of its own, which names it to the program.
type pipKind string

const (
	// fakePip is testdata/fake_pip.py, and the default: each call of the real pip takes most of a second.
	fakePip pipKind = "fake"
	// realPip is the interpreter's own, for tests of what pip does or says.
	realPip pipKind = "real"
)

// shimsDir is named as a version manager's is, for the program caches no other script's answers.
func (k pipKind) shimsDir() string { return filepath.Join(sharedDir, string(k), "shims") }

// path returns the PATH on which the program finds this pip.
func (k pipKind) path() string {
	if plainMachine {
		return os.Getenv("PATH")
	}
	return k.shimsDir() + ":" + os.Getenv("PATH")
}

// pythonShim edits the answer when the program asks which wheels a venv starts with.
// The tests need nothing from site-packages, so -S spares them the machine's .pth files.
const pythonShim = `#!/bin/sh
case "$*" in
*ensurepip*) %[1]s "$@" | sed %[2]s ;;
*) exec %[1]s -S "$@" ;;
esac
`

// writePythons writes the python3 of each kind of pip, and the wheels that they name.
func writePythons() error {
	// The python3 on PATH may be a version manager's shim, which takes ten times as long to start.
	python, err := exec.Command("python3", "-I", "-S", "-c", "import sys; print(sys.executable, end='')").Output()
	if err != nil {
		return fmt.Errorf("python3: %w", err)
	}
	source, err := os.ReadFile("testdata/fake_pip.py")
	if err != nil {
		return err
	}
	fake := filepath.Join(sharedDir, "fake_pip.whl")
	err = writeZip(fake, map[string]string{
		"pip/__init__.py":           "",
		"pip/__main__.py":           "from pip._internal.cli.main import main\nmain()\n",
		"pip/_internal/cli/main.py": string(source),
		// A skill may run the program inside its job. With no ensurepip there, the inner job takes this pip too.
		"sitecustomize.py": "import sys\nsys.modules['ensurepip'] = None\n",
	})
	if err != nil {
		return err
	}
	// The real pip spends a third of its time collecting garbage, and needs no setuptools to install a wheel.
	noGC := filepath.Join(sharedDir, "no_gc.whl")
	if err := writeZip(noGC, map[string]string{"sitecustomize.py": "import gc\ngc.disable()\n"}); err != nil {
		return err
	}
	for kind, edit := range map[pipKind]string{
		fakePip: fmt.Sprintf(`s|"seeds": \[[^]]*\]|"seeds": [%q]|`, fake),
		realPip: fmt.Sprintf(`s|, "[^"]*/setuptools-[^"]*"||; s|\("seeds": \["[^]]*\)\]|\1, %q]|`, noGC),
	} {
		shim := filepath.Join(kind.shimsDir(), "python3")
		if err := writeFile(shim, fmt.Sprintf(pythonShim, shell.Quote(string(python)), shell.Quote(edit))); err != nil {
			return err
		}
		if err := os.Chmod(shim, 0o755); err != nil {
			return err
		}
	}
	return nil
}
