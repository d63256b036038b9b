// Package venv finds a Python interpreter, and makes a virtual environment of it in milliseconds.
package venv

import (
	"fmt"
	"os"
	"path/filepath"

	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/shell"
)

// sharedPipFile puts the shared copy of pip on the venv's sys.path.
const sharedPipFile = "_shared_pip.pth"

const activateScript = `# Use with ". bin/activate" from sh, bash or zsh.
deactivate() {
    if [ -n "${_OLD_VIRTUAL_PATH:-}" ]; then
        export PATH="$_OLD_VIRTUAL_PATH"
    fi
    unset _OLD_VIRTUAL_PATH VIRTUAL_ENV
    hash -r 2>/dev/null
    [ "${1:-}" = nondestructive ] || unset -f deactivate
}
deactivate nondestructive
export VIRTUAL_ENV=%s
_OLD_VIRTUAL_PATH="$PATH"
export PATH="$VIRTUAL_ENV/bin:$PATH"
unset PYTHONHOME
hash -r 2>/dev/null || true
`

// pipScript drops the current directory from sys.path, as an installed script would not have it.
const pipScript = `#!/bin/sh
exec %s -c 'import sys
sys.path[:] = filter(None, sys.path)
sys.argv[0] = "pip"
from pip._internal.cli.main import main
sys.exit(main())' "$@"
`

const configFile = `home = %s
include-system-site-packages = false
version = %s
executable = %s
`

// Python returns the path of the interpreter in the venv at dir.
func Python(dir string) string { return filepath.Join(dir, "bin", "python") }

// Empty removes every package from a venv's site-packages, and leaves it pip.
func Empty(job disk.Beneath, sitePackages string) error {
	return job.Prune(sitePackages, []string{sharedPipFile})
}

// Create replaces dir with a virtual environment as PEP 405 defines one: a pyvenv.cfg, links to the
// interpreter and an empty site-packages. Its pip is in pipDir, which PreparePip returned.
func Create(dir string, python Interpreter, pipDir string) error {
	if err := disk.RemoveAll(dir); err != nil {
		return err
	}
	for _, name := range []string{"bin", "include", python.SitePackages} {
		if err := os.MkdirAll(filepath.Join(dir, name), 0o755); err != nil {
			return err
		}
	}
	files := map[string]string{
		"pyvenv.cfg":   fmt.Sprintf(configFile, filepath.Dir(python.Executable), python.Version, python.Executable),
		"bin/activate": fmt.Sprintf(activateScript, shell.Quote(dir)),

		filepath.Join(python.SitePackages, sharedPipFile): pipDir + "\n",
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			return err
		}
	}
	if err := writePrograms(dir, python); err != nil {
		return err
	}
	if python.Lib64 && !disk.Exists(filepath.Join(dir, "lib64")) {
		return os.Symlink("lib", filepath.Join(dir, "lib64"))
	}
	return nil
}

func writePrograms(dir string, python Interpreter) error {
	// A #! line cannot hold a long path or one with a space, so pip starts through sh.
	pip := fmt.Appendf(nil, pipScript, shell.Quote(Python(dir)))
	for _, suffix := range []string{"", "3", python.ShortVersion()} {
		if err := os.Symlink(python.Executable, Python(dir)+suffix); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, "bin", "pip"+suffix), pip, 0o755); err != nil {
			return err
		}
	}
	return nil
}
