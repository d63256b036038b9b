// Package edit describes changes to a skill's files, for a finding to carry. It writes nothing.
package edit

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/lazy"
)

// Op is what an Edit does.
type Op int

// Operations.
const (
	// Replace puts New in place of the bytes from Start to End. Insertions at one place are all made, in their order.
	Replace Op = iota
	// Create makes a file that holds New.
	Create
	// Rename gives the file the base name New.
	Rename
	MakeExecutable
)

// Edit is one change to a file. Equal edits are made once, whichever fixes ask for them.
type Edit struct {
	// Path is absolute, and has no link in it.
	Path       string
	Op         Op
	Start, End int
	New        string
	// Last puts an insertion after the others at its place.
	Last bool
}

// Fix mends one finding, with all of its edits or none. The zero value is no fix.
type Fix struct {
	// Done says what the edits do, in the past tense.
	Done string
	// Next, if not "", is what the user has to do afterwards.
	Next  string
	Edits []Edit
}

// New returns a fix, which is none if there are no edits.
func New(done string, edits ...Edit) Fix {
	if len(edits) == 0 {
		return Fix{}
	}
	return Fix{Done: done, Edits: edits}
}

// Exists reports whether f changes anything.
func (f Fix) Exists() bool { return len(f.Edits) > 0 }

// All joins the parts of a fix. It is none if any part is.
func All(parts ...Fix) Fix {
	var all Fix
	var done []string
	for _, part := range parts {
		if !part.Exists() {
			return Fix{}
		}
		if !slices.Contains(done, part.Done) {
			done = append(done, part.Done)
		}
		if part.Next != "" {
			all.Next = part.Next
		}
		all.Edits = append(all.Edits, part.Edits...)
	}
	all.Done = strings.Join(done, ", and ")
	return all
}

// Editor makes the edits for one skill. It makes none for a file that a link leads to outside the skill or its plugin.
type Editor struct {
	skill *skill.Skill
	// Open returns a published file. It is nil if that is no text, or may not be changed.
	Open func(name string) *Text
}

// For returns the Editor of a skill. It reads nothing until it is asked for an edit.
func For(s *skill.Skill) *Editor {
	e := &Editor{skill: s}
	e.Open = lazy.Map(e.open)
	return e
}

// realPath returns where a file is or would be, or "" if the way there has a link that is not part of what ships.
func (e *Editor) realPath(name string) string {
	top := disk.Beneath(filepath.Join(e.skill.Dir, e.skill.PluginRoot))
	file := filepath.Join(e.skill.Dir, e.skill.Target(name))
	if info, err := top.Lstat(file); err == nil && info.Mode().IsRegular() || errors.Is(err, fs.ErrNotExist) {
		return file
	}
	return ""
}

// Create returns an empty text for a new file of the skill's own, and the edit that makes it with some content.
// It returns nil if the name is taken in any letter case, even by a file that is not published.
func (e *Editor) Create(name, content string) (*Text, Edit) {
	file := e.realPath(name)
	entries, err := os.ReadDir(filepath.Dir(file))
	isTaken := func(entry os.DirEntry) bool { return strings.EqualFold(entry.Name(), path.Base(name)) }
	if file == "" || err != nil || slices.ContainsFunc(entries, isTaken) {
		return nil, Edit{}
	}
	return newText(file, ""), Edit{Path: file, Op: Create, New: content}
}

// Rename gives a file another base name, unless it is a link, a link leads to it, or the name is taken.
func (e *Editor) Rename(name, base string) []Edit {
	for link, target := range e.skill.Links {
		if link == name || target == name {
			return nil
		}
	}
	file := e.realPath(name)
	entries, _ := os.ReadDir(filepath.Dir(file))
	if file == "" || slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return entry.Name() == base }) {
		return nil
	}
	return []Edit{{Path: file, Op: Rename, New: base}}
}

// MakeExecutable sets the executable bit of a published file.
func (e *Editor) MakeExecutable(name string) []Edit {
	file := e.realPath(name)
	if file == "" {
		return nil
	}
	return []Edit{{Path: file, Op: MakeExecutable}}
}
