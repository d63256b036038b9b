// Package skill reads a skill's folder: what it publishes, its frontmatter and
// documents, and the dependencies that it declares. It runs none of its code.
package skill

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/otiai10/copy"

	"skill-publish-verify/contract"
)

// FileName is the file that makes a folder a skill.
const FileName = "SKILL.md"

// maxManifestBytes bounds every other file that is read whole.
const maxManifestBytes = 4 << 20

// Skill is a skill's folder as a new user gets it.
type Skill struct {
	Dir string
	*Tree
	// Main is the name of SKILL.md as the folder spells it, and Text its content.
	Main  string
	Text  string
	Front Frontmatter

	document *Document
	promised *Promised
}

// Load reads the skill in dir, whose published files are in tree.
func Load(dir string, tree *Tree) (*Skill, error) {
	main := FileName
	if i := slices.IndexFunc(tree.Files, func(name string) bool { return strings.EqualFold(name, FileName) }); i >= 0 && !tree.Has(FileName) {
		main = tree.Files[i]
	}
	text, err := contract.ReadText(filepath.Join(dir, main), contract.MaxSkillMDBytes)
	if err != nil && !errors.Is(err, contract.ErrEncoding) {
		return nil, err
	}
	return &Skill{Dir: dir, Tree: tree, Main: main, Text: text, Front: parseFrontmatter(text)}, nil
}

// Read returns the text of a published file, as far as it is text.
func (s *Skill) Read(name string) (string, error) {
	if !s.Has(name) {
		return "", &fs.PathError{Op: "read", Path: name, Err: fs.ErrNotExist}
	}
	text, err := contract.ReadText(filepath.Join(s.Dir, name), maxManifestBytes)
	if errors.Is(err, contract.ErrEncoding) {
		err = nil
	}
	return text, err
}

// Head returns up to n bytes from the start of a published file, as they are.
func (s *Skill) Head(name string, n int64) string {
	f, err := os.Open(filepath.Join(s.Dir, name))
	if err != nil {
		return ""
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(f, n))
	return string(head)
}

// Document returns SKILL.md, parsed.
func (s *Skill) Document() *Document {
	if s.document == nil {
		s.document = ParseDocument(s.Main, s.Text)
	}
	return s.document
}

// FindFile returns the name that SKILL.md has in dir, in whatever letter case,
// or "". It goes by the listing, since macOS opens a file in any case.
func FindFile(dir string) (string, error) {
	entries, err := os.ReadDir(dir)
	found := ""
	for _, entry := range entries {
		if !entry.IsDir() && strings.EqualFold(entry.Name(), FileName) && found != FileName {
			found = entry.Name()
		}
	}
	return found, err
}

// Copy copies the published files from src to dst, with their modes.
func (t *Tree) Copy(ctx context.Context, src, dst string) error {
	return copy.Copy(src, dst, copy.Options{
		Skip: func(_ os.FileInfo, from, _ string) (bool, error) {
			name, err := filepath.Rel(src, from)
			return !t.Has(name), errors.Join(err, ctx.Err())
		},
		PermissionControl: WritableDirs,
	})
}

// WritableDirs is a copy.PermissionControlFunc that keeps modes, but lets the
// owner write in directories, as a clone or an unpacked archive does.
func WritableDirs(info fs.FileInfo, dest string) (func(*error), error) {
	if info.IsDir() {
		return copy.AddPermission(0o700)(info, dest)
	}
	return func(reported *error) {
		if *reported == nil {
			*reported = os.Chmod(dest, info.Mode().Perm())
		}
	}, nil
}

// CopyAll copies a file or a directory that the runner has prepared into a workspace, over what is there.
func CopyAll(src, dst string) error {
	return copy.Copy(src, dst, copy.Options{PermissionControl: WritableDirs})
}
