package agentconfig

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/git"
)

// GitPrefix starts a side that is a revision, not a directory.
const GitPrefix = "git:"

// source is a tree of files whose links it does not follow.
type source interface {
	// mode is false for what does not exist.
	mode(name string) (fs.FileMode, bool)
	list(dir string) []string
	// read returns a file's content, or a link's target.
	read(name string) ([]byte, error)
}

func open(ctx context.Context, cwd, side string) (source, error) {
	if ref, ok := strings.CutPrefix(side, GitPrefix); ok {
		return openRevision(ctx, git.Repo{Dir: cwd}, ref)
	}
	dir, err := disk.Real(disk.ExpandHome(side))
	if info, statErr := os.Stat(dir); err != nil || statErr != nil || !info.IsDir() {
		return nil, contract.Errorf(contract.CodeInput, "%s is not a directory; name the top of a project, or a revision as git:REF", side)
	}
	return directory(dir), nil
}

type directory string

func (d directory) mode(name string) (fs.FileMode, bool) {
	info, err := os.Lstat(filepath.Join(string(d), name))
	if err != nil {
		return 0, false
	}
	return info.Mode(), true
}

func (d directory) list(dir string) (names []string) {
	entries, _ := os.ReadDir(filepath.Join(string(d), dir))
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func (d directory) read(name string) ([]byte, error) {
	full := filepath.Join(string(d), name)
	if target, err := os.Readlink(full); err == nil {
		if filepath.IsAbs(target) { // which may well lead back into the project
			target, err = filepath.Rel(filepath.Dir(full), disk.Resolved([]string{target})[0])
		}
		return []byte(target), err
	}
	if info, err := os.Stat(full); err == nil && info.Size() > maxBytes {
		return nil, errTooLarge
	}
	return os.ReadFile(full)
}

// revision is a directory as git has it at some commit. It is read from the objects, so no work tree is touched.
type revision struct {
	ctx      context.Context
	repo     git.Repo
	modes    map[string]fs.FileMode
	objects  map[string]string
	children map[string][]string
}

func openRevision(ctx context.Context, repo git.Repo, ref string) (source, error) {
	if ref == "" || strings.HasPrefix(ref, "-") {
		return nil, contract.Errorf(contract.CodeInput, "git:%s names no revision; write git:REF, such as git:main", ref)
	}
	listing, err := repo.Run(ctx, "ls-tree", "-r", "-t", "-z", ref)
	if err != nil {
		return nil, errors.Join(ctx.Err(), contract.Errorf(contract.CodeInput,
			"cannot read git:%s from the current directory (%w); check the name, and in a shallow clone fetch it first", ref, err))
	}
	r := revision{ctx, repo, map[string]fs.FileMode{".": fs.ModeDir}, map[string]string{}, map[string][]string{}}
	modes := map[string]fs.FileMode{"040000": fs.ModeDir, "120000": fs.ModeSymlink, "100755": 0o755, "100644": 0o644}
	for line := range strings.SplitSeq(listing, "\x00") {
		about, name, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(about); len(fields) == 3 && filepath.IsLocal(name) && path.Clean(name) != "." {
			if r.modes[name] = modes[fields[0]]; r.modes[name] == 0 {
				r.modes[name] = fs.ModeIrregular // a submodule
			}
			r.objects[name], r.children[path.Dir(name)] = fields[2], append(r.children[path.Dir(name)], path.Base(name))
		}
	}
	return r, nil
}

func (r revision) mode(name string) (fs.FileMode, bool) {
	mode, ok := r.modes[name]
	return mode, ok
}

func (r revision) list(dir string) []string { return r.children[dir] }

func (r revision) read(name string) ([]byte, error) {
	content, err := r.repo.Pipe(r.ctx, "", "cat-file", "blob", r.objects[name])
	return []byte(content), err
}
