package jobenv

import (
	"errors"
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

// writeVenv makes a virtual environment as PEP 405 defines one: a pyvenv.cfg,
// links to the interpreter and an empty site-packages. pip comes from pipDir.
func writeVenv(dir string, python Python, pipDir string) error {
	bin, site := filepath.Join(dir, "bin"), filepath.Join(dir, python.SitePackages)
	if err := errors.Join(disk.RemoveAll(dir), os.MkdirAll(bin, 0o755), os.MkdirAll(site, 0o755), os.Mkdir(filepath.Join(dir, "include"), 0o755)); err != nil {
		return err
	}
	config := fmt.Sprintf("home = %s\ninclude-system-site-packages = false\nversion = %s\nexecutable = %s\n", filepath.Dir(python.Executable), python.Version, python.Executable)
	errs := []error{
		os.WriteFile(filepath.Join(dir, "pyvenv.cfg"), []byte(config), 0o644),
		os.WriteFile(filepath.Join(site, sharedPipFile), []byte(pipDir+"\n"), 0o644),
		os.WriteFile(filepath.Join(bin, "activate"), fmt.Appendf(nil, activateScript, shell.Quote(dir)), 0o644),
	}
	// A #! line cannot hold a long path or one with a space, so pip starts through sh.
	pip := fmt.Sprintf(pipScript, shell.Quote(filepath.Join(bin, "python")))
	for _, suffix := range []string{"", "3", python.ShortVersion()} {
		errs = append(errs,
			os.Symlink(python.Executable, filepath.Join(bin, "python"+suffix)),
			os.WriteFile(filepath.Join(bin, "pip"+suffix), []byte(pip), 0o755))
	}
	if python.Lib64 && !disk.Exists(filepath.Join(dir, "lib64")) {
		errs = append(errs, os.Symlink("lib", filepath.Join(dir, "lib64")))
	}
	return errors.Join(errs...)
}
