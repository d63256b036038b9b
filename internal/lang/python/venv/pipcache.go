package venv

import (
	"archive/zip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/proc"
)

// PreparePip returns a directory with the interpreter's pip. That is in cacheDir, for all venvs
// to share. If cacheDir is "" or cannot take it, it is ownDir.
func PreparePip(ctx context.Context, python Interpreter, cacheDir, ownDir string) (string, error) {
	if len(python.Seeds) == 0 {
		return "", contract.Errorf(contract.CodeIsolate,
			"%s has neither ensurepip nor pip, so it cannot make a venv; "+
				"install them (Debian and Ubuntu: apt install python%s-venv), or name another Python with --python",
			python.Executable, python.ShortVersion())
	}
	if cacheDir != "" {
		dir, err := sharedPip(ctx, python, cacheDir)
		if err == nil || ctx.Err() != nil {
			return dir, err
		}
		zerolog.Ctx(ctx).Info().Msgf("the cache cannot hold pip (%v); the job gets its own", err)
	}
	// Many jobs never run pip, so Python is left to compile what it needs of this copy.
	return ownDir, unpackPip(python, ownDir)
}

// sharedPip returns a directory with a compiled, read-only copy of the
// interpreter's pip, which venvs name in a .pth file. Installing pip is nearly
// all that "python -m venv" spends its seconds on.
//
// pip itself never touches files outside its venv. Modes do not stop root,
// though, so each job checks the copy first, and one that was altered is made again.
func sharedPip(ctx context.Context, python Interpreter, cacheDir string) (string, error) {
	dir := filepath.Join(cacheDir, "pip", digest(python.stamp()+userInstallPatch))
	if intact(dir) {
		return dir, nil
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return "", err
	}
	lock := flock.New(dir + ".lock")
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return "", err
	}
	if intact(dir) {
		return dir, nil // another job made it meanwhile
	}
	zerolog.Ctx(ctx).Info().Msgf("preparing pip for Python %s (once)", python.Version)
	if err := buildPip(ctx, python, dir); err != nil {
		return "", err
	}
	sum, err := fingerprint(dir)
	if err != nil {
		return "", err
	}
	return dir, disk.WriteFile(dir+".sum", []byte(sum), 0o600)
}

func intact(dir string) bool {
	want, err := os.ReadFile(dir + ".sum")
	if err != nil {
		return false
	}
	have, err := fingerprint(dir)
	return err == nil && have == string(want)
}

// fingerprint covers the name, size and time of each file.
func fingerprint(dir string) (string, error) {
	sum := sha256.New()
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		// "python -O" adds bytecode of its own, which harms nothing.
		if err != nil || entry.IsDir() || strings.Contains(entry.Name(), ".opt-") {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			fmt.Fprintln(sum, path, info.Size(), info.ModTime().UnixNano())
		}
		return err
	})
	return fmt.Sprintf("%x", sum.Sum(nil)), err
}

// unpackPip replaces dir with a copy of the interpreter's pip.
func unpackPip(python Interpreter, dir string) error {
	if err := disk.RemoveAll(dir); err != nil {
		return err
	}
	for _, seed := range python.Seeds {
		if err := unpackSeed(seed, dir); err != nil {
			return fmt.Errorf("unpacking %s: %w", seed, err)
		}
	}
	return allowUserInstalls(dir)
}

// buildPip makes a compiled copy beside dir, so that a running job never sees half of one.
func buildPip(ctx context.Context, python Interpreter, dir string) error {
	fresh := dir + ".new"
	defer func() { _ = disk.RemoveAll(fresh) }() // half a copy would keep a full disk full
	if err := unpackPip(python, fresh); err != nil {
		return err
	}
	// Bytecode only saves time, so a file that does not compile is no reason to stop.
	compile := []string{python.Executable, "-I", "-S", "-m", "compileall", "-q", "-f", "-j", "0", "-d", dir, fresh}
	if _, err := proc.Run(ctx, proc.Command{Argv: compile, Timeout: 5 * time.Minute}); err != nil {
		return err
	}
	err := filepath.WalkDir(fresh, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return os.Chmod(path, 0o444)
	})
	if err != nil {
		return err
	}
	if err := disk.RemoveAll(dir); err != nil {
		return err
	}
	return os.Rename(fresh, dir)
}

// userInstallPatch has "pip install --user" install into the venv, which stands for the user's own Python.
// pip refuses that option in a venv, and has no setting that outranks it.
const userInstallPatch = `

def decide_user_install(*args: object, **kwargs: object) -> bool:
    return False
`

func allowUserInstalls(dir string) error {
	file := filepath.Join(dir, "pip", "_internal", "commands", "install.py")
	source, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) { // a pip of another layout works as it is, but for that option
		return nil
	}
	if err != nil {
		return err
	}
	return disk.WriteFile(file, append(source, userInstallPatch...), 0o644)
}

func unpackSeed(seed, dir string) error {
	if !strings.HasSuffix(seed, ".whl") {
		return os.CopyFS(filepath.Join(dir, filepath.Base(seed)), os.DirFS(seed))
	}
	wheel, err := zip.OpenReader(seed)
	if err != nil {
		return err
	}
	defer wheel.Close()
	return os.CopyFS(dir, wheel)
}
