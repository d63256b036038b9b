package agentconfig

import (
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/git"
)

// revision is a source that is a directory as of some commit. It is read from git's objects, not from a work tree.
type revision struct {
	ctx  context.Context
	repo git.Repo
	// These are all by path.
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
		return nil, withCancellation(ctx, contract.Errorf(contract.CodeInput,
			"cannot read git:%s from the current directory (%w); check the name, and in a shallow clone fetch it first",
			ref, err))
	}
	r := revision{
		ctx:      ctx,
		repo:     repo,
		modes:    map[string]fs.FileMode{".": fs.ModeDir},
		objects:  map[string]string{},
		children: map[string][]string{},
	}
	for line := range strings.SplitSeq(listing, "\x00") {
		r.addEntry(line)
	}
	return r, nil
}

// addEntry reads a line of git ls-tree: "MODE TYPE OBJECT\tPATH".
func (r revision) addEntry(line string) {
	header, name, _ := strings.Cut(line, "\t")
	fields := strings.Fields(header)
	// In a subdirectory, git also lists that directory and those above it.
	if len(fields) != 3 || !filepath.IsLocal(name) || path.Clean(name) == "." {
		return
	}
	r.modes[name] = parseGitMode(fields[0])
	r.objects[name] = fields[2]
	parent := path.Dir(name)
	r.children[parent] = append(r.children[parent], path.Base(name))
}

func parseGitMode(mode string) fs.FileMode {
	switch mode {
	case "040000":
		return fs.ModeDir
	case "120000":
		return fs.ModeSymlink
	case "100755":
		return 0o755
	case "100644":
		return 0o644
	default:
		return fs.ModeIrregular // a submodule
	}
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
