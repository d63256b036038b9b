package jobenv

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/otiai10/copy"

	"skill-publish-verify/internal/sys/proc"
)

// maxLauncher bounds the files that are searched for the job's path.
const maxLauncher = 256 << 10

// Twin builds an environment like e in dir, with the packages that e has now. Nothing of e's may be running.
func (e *Env) Twin(dir string) (*Env, error) {
	moved := func(paths []string) (all []string) {
		for _, path := range paths {
			all = append(all, strings.ReplaceAll(path, e.Dir, dir))
		}
		return all
	}
	twin := *e
	twin.Dir = dir
	twin.Vars = moved(e.Vars)
	twin.Downloads = strings.Replace(e.Downloads, e.Dir, dir, 1)
	twin.Sandbox.Writable = moved(e.Sandbox.Writable)
	twin.Sandbox.Readable = moved(e.Sandbox.Readable)
	twin.Sandbox.Hidden = slices.Concat(e.Sandbox.Hidden, moved(e.Sandbox.Hidden))
	if e.Sandbox.Kind == proc.SandboxBwrap {
		twin.Sandbox.Tmp = filepath.Join(dir, SlashTmpDir)
		if err := os.MkdirAll(twin.Sandbox.Tmp, 0o700); err != nil {
			return nil, err
		}
		twin.shortenTmpDir()
	}
	for _, from := range []string{e.Venv(), e.wheels(), filepath.Join(e.Dir, ownPipDir)} {
		if err := twin.Share(e, from); err != nil {
			return nil, err
		}
	}
	return &twin, twin.EmptyHome()
}

// Share gives e what an installer left at a path in another job, if it is there. The files of packages are
// hard links, which installers replace and do not write to. What may name the other job is copied, and names e.
func (e *Env) Share(other *Env, path string) error {
	if !other.Files().Has(path) {
		return nil
	}
	venv := other.Venv()
	namesJob := []string{venv, filepath.Join(venv, "bin"), filepath.Join(venv, other.Python.SitePackages)}
	return filepath.WalkDir(path, func(from string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		to := e.Dir + strings.TrimPrefix(from, other.Dir)
		info, err := entry.Info()
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return e.Files().MkdirAll(to)
		case from == path:
			if err := e.Files().MkdirAll(filepath.Dir(to)); err != nil {
				return err
			}
		}
		switch mayNameJob := from == path || slices.Contains(namesJob, filepath.Dir(from)); {
		case entry.Type() == fs.ModeSymlink:
			target, err := os.Readlink(from)
			if err != nil {
				return err
			}
			return os.Symlink(strings.Replace(target, other.Dir, e.Dir, 1), to)
		case !entry.Type().IsRegular():
			return nil
		case mayNameJob && info.Size() <= maxLauncher:
			return e.copyRenamed(other, from, to, info.Mode().Perm())
		case os.Link(from, to) == nil:
			return nil
		}
		return copy.Copy(from, to) // some file systems have no hard links
	})
}

// copyRenamed copies a file of another job's. If it is text, it gets e's path in place of that job's.
func (e *Env) copyRenamed(other *Env, from, to string, mode fs.FileMode) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if !slices.Contains(data, 0) {
		data = bytes.ReplaceAll(data, []byte(other.Dir), []byte(e.Dir))
	}
	return os.WriteFile(to, data, mode)
}
