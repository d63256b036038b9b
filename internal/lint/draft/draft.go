// Package draft gathers edits without touching the user's files. The outcome can then be written, or shown as a patch.
package draft

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/edit"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/git"
)

// Draft is the files that edits have changed.
type Draft struct {
	// scratch holds the stand-ins. It is made when the first is needed.
	scratch  string
	files    map[string]*file
	standIns map[string]string
	// pending are the edits of this pass, by path. Their offsets are all in the same content.
	pending map[string][]edit.Edit
}

// file is one that changes.
type file struct {
	// from is its path on the disk, or "" if it is new.
	from, path    string
	before, after string
	// mode is that on the disk.
	mode fs.FileMode
	// madeExecutable may be set even if mode has the bit, since git's index counts too.
	madeExecutable bool
}

func (f *file) newMode() fs.FileMode {
	if !f.madeExecutable {
		return f.mode
	}
	return f.mode | 0o100 | f.mode&0o044>>2 // whoever may read it may run it
}

func (f *file) isRenamed() bool { return f.from != "" && f.from != f.path }

// New returns an empty draft, which is to be closed.
func New() *Draft {
	return &Draft{files: map[string]*file{}, standIns: map[string]string{}, pending: map[string][]edit.Edit{}}
}

// Close removes the stand-ins.
func (d *Draft) Close() {
	if d.scratch != "" {
		_ = disk.RemoveAll(d.scratch) // it is only a temporary folder
	}
}

// StandIns returns what skill.Tree.Amend takes.
func (d *Draft) StandIns() map[string]string { return d.standIns }

// Paths returns the files that change, in order.
func (d *Draft) Paths() []string { return slices.Sorted(maps.Keys(d.files)) }

// Add takes the edits of one fix into this pass, unless one overlaps an edit that is there.
func (d *Draft) Add(edits []edit.Edit) bool {
	for _, e := range edits {
		others := d.pending[e.Path]
		if !slices.Contains(others, e) && slices.ContainsFunc(others, func(o edit.Edit) bool { return clash(e, o) }) {
			return false
		}
	}
	for _, e := range edits {
		if !slices.Contains(d.pending[e.Path], e) {
			d.pending[e.Path] = append(d.pending[e.Path], e)
		}
	}
	return true
}

// clash reports whether two different edits of a file cannot both be made.
func clash(a, b edit.Edit) bool {
	switch {
	case a.Op != b.Op:
		return false
	case a.Op != edit.Replace:
		return true
	case a.Start == a.End && b.Start == b.End:
		return false
	}
	return a.Start <= b.End && b.Start <= a.End
}

// EndPass makes the edits that were added, and returns the paths that they were for.
func (d *Draft) EndPass() ([]string, error) {
	paths := slices.Sorted(maps.Keys(d.pending))
	for _, path := range paths {
		if err := d.apply(path, d.pending[path]); err != nil {
			return nil, err
		}
	}
	clear(d.pending)
	return paths, nil
}

func (d *Draft) apply(path string, edits []edit.Edit) error {
	f, err := d.open(path, edits)
	if err != nil {
		return err
	}
	var replacements []edit.Edit
	for _, e := range edits {
		switch e.Op {
		case edit.Replace:
			replacements = append(replacements, e)
		case edit.Create:
			f.after = e.New
		case edit.MakeExecutable:
			f.madeExecutable = true
		case edit.Rename:
			delete(d.files, path)
			d.standIns[path] = ""
			f.path = filepath.Join(filepath.Dir(path), e.New)
		}
	}
	if f.after, err = replace(f.after, replacements); err != nil {
		return &fs.PathError{Op: "edit", Path: path, Err: err}
	}
	d.files[f.path] = f
	return d.writeStandIn(f)
}

func (d *Draft) open(path string, edits []edit.Edit) (*file, error) {
	if f := d.files[path]; f != nil {
		return f, nil
	}
	if slices.ContainsFunc(edits, func(e edit.Edit) bool { return e.Op == edit.Create }) {
		return &file{path: path, mode: 0o644}, nil
	}
	info, err := os.Lstat(path)
	if err != nil {
		return nil, err
	}
	content, err := root.ReadFile(path)
	return &file{from: path, path: path, before: string(content), after: string(content), mode: info.Mode()}, err
}

var errChanged = errors.New("something else has changed it meanwhile")

func replace(content string, edits []edit.Edit) (string, error) {
	rank := map[bool]int{true: 1}
	slices.SortStableFunc(edits, func(a, b edit.Edit) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End), rank[a.Last]-rank[b.Last])
	})
	var out strings.Builder
	done := 0
	for _, e := range edits {
		if e.End > len(content) {
			return "", errChanged
		}
		if e.Start >= done { // where the edits of one fix overlap, the first holds
			out.WriteString(content[done:e.Start] + e.New)
			done = e.End
		}
	}
	return out.String() + content[done:], nil
}

// writeStandIn keeps the file's base name, by which a parser may go.
// It has the executable bit only if a fix gave it that.
func (d *Draft) writeStandIn(f *file) (err error) {
	if d.scratch == "" {
		if d.scratch, err = os.MkdirTemp("", "skill-verify-fix-"); err != nil {
			return err
		}
	}
	standIn := d.standIns[f.path]
	if standIn == "" {
		standIn = filepath.Join(d.scratch, strconv.Itoa(len(d.standIns)), filepath.Base(f.path))
		d.standIns[f.path] = standIn
	}
	mode := fs.FileMode(0o600)
	if f.madeExecutable {
		mode = 0o700
	}
	return disk.Beneath(d.scratch).WriteFile(standIn, []byte(f.after), mode)
}

// Unpublished returns a file that some edits would create and git would ignore, or "".
func Unpublished(ctx context.Context, edits []edit.Edit) string {
	for _, e := range edits {
		repo := git.Repo{Dir: filepath.Dir(e.Path)}
		if e.Op != edit.Create || git.Top(repo.Dir) == "" {
			continue
		}
		isIgnored := func(name string) bool {
			_, err := repo.Run(ctx, "check-ignore", "--quiet", name)
			return err == nil
		}
		// A skill that git ignores as a whole is published some other way.
		if isIgnored(filepath.Base(e.Path)) && !isIgnored(skill.FileName) {
			return e.Path
		}
	}
	return ""
}
