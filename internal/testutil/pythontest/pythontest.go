// Package pythontest lets a test choose the pip of its jobs. Compiling the real one takes seconds.
package pythontest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"skill-publish-verify/internal/sys/shell"
)

// shim edits the answer when the program asks which wheels a venv starts with.
// The tests need nothing from site-packages, so -S spares them the machine's .pth files.
const shim = `#!/bin/sh
case "$*" in
*ensurepip*) %[1]s "$@" | sed %[2]s ;;
*) exec %[1]s -S "$@" ;;
esac
`

// interpreter is behind the python3 on PATH, which may be a version manager's shim and ten times as slow to start.
var interpreter = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("python3", "-I", "-S", "-c", "import sys; print(sys.executable, end='')").Output()
})

// Dir returns the directory below root that has the python3. It is named as
// a version manager's is, for the program caches no other script's answers.
func Dir(root string) string { return filepath.Join(root, "shims") }

// WithOnly writes a python3 in Dir(root) whose venvs start with one wheel or package directory, in place of pip.
func WithOnly(root, seed string) error {
	return write(root, fmt.Sprintf(`s|"seeds": \[[^]]*\]|"seeds": [%q]|`, seed))
}

// WithPipAnd writes a python3 in Dir(root) whose venvs start with the real pip, and a wheel in place of setuptools.
func WithPipAnd(root, wheel string) error {
	return write(root, fmt.Sprintf(`s|, "[^"]*/setuptools-[^"]*"||; s|\("seeds": \["[^]]*\)\]|\1, %q]|`, wheel))
}

func write(root, sedScript string) error {
	python, err := interpreter()
	if err != nil {
		return fmt.Errorf("python3: %w", err)
	}
	if err := os.MkdirAll(Dir(root), 0o755); err != nil {
		return err
	}
	script := fmt.Appendf(nil, shim, shell.Quote(string(python)), shell.Quote(sedScript))
	return os.WriteFile(filepath.Join(Dir(root), "python3"), script, 0o755)
}
