// Package skill reads a skill's folder as a new user gets it: the files, the frontmatter and the documents.
// It knows no programming language, and runs none of the skill's code.
package skill

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/lazy"
)

// FileName is the file that makes a folder a skill.
const FileName = "SKILL.md"

// Readme is the document that a user reads though SKILL.md does not name it.
const Readme = "README.md"

// maxFileBytes bounds every other file that is read whole.
const maxFileBytes = 4 << 20

// Skill is a skill's folder as a new user gets it. It is not safe for concurrent use.
type Skill struct {
	Dir string
	*Tree
	// Main is the name of SKILL.md as the folder spells it, and Text its content.
	Main  string
	Text  string
	Front Frontmatter

	documents map[string]*Document
	// originals has the text of the files that Restored was given.
	originals map[string]string
	// kept has the start of each file that has been read. It is nil unless KeepFiles was called.
	kept map[string]string
}

// Load reads the skill in dir, whose published files are in tree.
// For the copy of a skill in a plugin, dir may be the link that Copy made; Skill.Dir is the real folder.
func Load(dir string, tree *Tree) (*Skill, error) {
	if tree.Plugin != nil {
		dir = disk.Resolved([]string{dir})[0]
	}
	main := FileName
	at := slices.IndexFunc(tree.Files, func(name string) bool { return strings.EqualFold(name, FileName) })
	if at >= 0 && !tree.Has(FileName) {
		main = tree.Files[at]
	}
	s := &Skill{Dir: dir, Tree: tree, Main: main}
	text, err := contract.ReadText(s.Path(main), contract.MaxSkillMDBytes)
	if err != nil && !errors.Is(err, contract.ErrEncoding) {
		return nil, err
	}
	s.Text = text
	s.Front = ParseFrontmatter(text)
	return s, nil
}

// Restored returns the skill in dir as it was before some of its files were changed.
// originals has their text, and must have that of SKILL.md.
func Restored(dir string, tree *Tree, originals map[string]string) *Skill {
	text := originals[FileName]
	return &Skill{Dir: dir, Tree: tree, Main: FileName, Text: text, Front: ParseFrontmatter(text), originals: originals}
}

// Read returns the text of a published file, as far as it is text.
func (s *Skill) Read(name string) (string, error) {
	if !s.Has(name) {
		return "", &fs.PathError{Op: "read", Path: name, Err: fs.ErrNotExist}
	}
	if text, restored := s.originals[name]; restored {
		return text, nil
	}
	if raw := s.keptHead(name); 0 < len(raw) && len(raw) < maxKeptBytes {
		if text, err := contract.DecodeText([]byte(raw)); err == nil {
			return text, nil
		}
	}
	text, err := contract.ReadText(s.Path(name), maxFileBytes)
	if errors.Is(err, contract.ErrEncoding) {
		err = nil
	}
	return text, err
}

// Head returns up to n bytes from the start of a published file, as they are.
func (s *Skill) Head(name string, n int64) string {
	if text, restored := s.originals[name]; restored {
		return text[:min(int64(len(text)), n)]
	}
	if raw := s.keptHead(name); raw != "" && (len(raw) < maxKeptBytes || n <= maxKeptBytes) {
		return raw[:min(int64(len(raw)), n)]
	}
	return string(disk.Head(s.Path(name), n))
}

// These bound the memory that KeepFiles takes.
const (
	maxKeptFiles = 128
	maxKeptBytes = 64 << 10
)

// KeepFiles has Read and Head open a small file only once. It is for a skill that nothing will change.
func (s *Skill) KeepFiles() { s.kept = map[string]string{} }

// keptHead returns up to maxKeptBytes of a file, or "" if it is not kept.
func (s *Skill) keptHead(name string) string {
	raw, known := s.kept[name]
	if !known && s.kept != nil && len(s.kept) < maxKeptFiles {
		raw = string(disk.Head(s.Path(name), maxKeptBytes))
		s.kept[name] = raw
	}
	return raw
}

// FileAt returns the name of the published file at an absolute path, or "".
func (s *Skill) FileAt(path string) string {
	if name, err := filepath.Rel(s.Dir, path); err == nil && s.HasFile(name) {
		return name
	}
	return ""
}

// Guides returns SKILL.md and the documents that it names, other than samples.
func (s *Skill) Guides() []string {
	files := []string{s.Main}
	for _, file := range s.OwnFiles() {
		if file != s.Main && IsDocument(file) && !IsSample(file) && strings.Contains(s.Text, file) {
			files = append(files, file)
		}
	}
	return files
}

// Shebang returns the #! line of a published file, without its line feed, or "".
func (s *Skill) Shebang(name string) string {
	line, _, _ := strings.Cut(s.Head(name, 256), "\n")
	if !strings.HasPrefix(line, "#!") {
		return ""
	}
	return line
}

// IsExecutable reports whether the owner of a published file, or of what it links to, may run it.
func (s *Skill) IsExecutable(name string) bool {
	hasBit := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.Mode()&0o100 != 0
	}
	if standIn := s.standIn(name); standIn != "" && hasBit(standIn) {
		return true
	}
	if mode, ok := s.Mode(s.Target(name)); ok && mode.IsRegular() {
		return mode&0o100 != 0
	}
	return hasBit(filepath.Join(s.Dir, name))
}

// Document returns a published document, which is parsed only once. One that cannot be read is empty.
func (s *Skill) Document(name string) *Document {
	if document := s.documents[name]; document != nil {
		return document
	}
	text := s.Text
	if name != s.Main {
		text, _ = s.Read(name)
	}
	if s.documents == nil {
		s.documents = map[string]*Document{}
	}
	s.documents[name] = ParseDocument(name, text)
	return s.documents[name]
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

var plainName = lazy.Regexp(`^[\pL\pN][\pL\pN_.-]{0,63}$`)

// NameOf returns what agents call the skill in dir: the name in its frontmatter, or else that of its folder.
func NameOf(dir string) string {
	text, _ := contract.ReadText(filepath.Join(dir, FileName), contract.MaxSkillMDBytes)
	if name, ok := ParseFrontmatter(text).Get("name"); ok && plainName().MatchString(name.Value.Value) {
		return name.Value.Value
	}
	return filepath.Base(dir)
}
