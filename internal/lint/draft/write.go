package draft

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/git"
)

// root refuses a link anywhere in a path. The paths of edits had none when they were made.
const root = disk.Beneath("/")

// scratchName is always the same, so that the next run clears away what a kill has left.
const scratchName = ".skill-verify-fix.tmp"

// Failure is a file that could not be written, and is as it was.
type Failure struct {
	Path string
	Err  error
}

// Write puts each file in place, whole or not at all. One that fails stops no other.
// notes say what the user has to tell git, where that could not be done.
func (d *Draft) Write(ctx context.Context) (failures []Failure, notes []string) {
	for _, path := range d.Paths() {
		f := d.files[path]
		if err := errors.Join(ctx.Err(), f.write(ctx)); err != nil {
			failures = append(failures, Failure{path, err})
		} else if err := f.updateIndex(ctx); err != nil {
			notes = append(notes, fmt.Sprintf("git's index could not be changed, so run `%s`: %v", f.gitCommand(), err))
		}
	}
	return failures, notes
}

func (f *file) write(ctx context.Context) error {
	if ctx.Err() != nil {
		return nil
	}
	// pre-commit runs several of us at once, each with some of the files of a skill.
	lock := disk.DirLock(filepath.Dir(f.path))
	_ = lock.Lock() // a file system with no locks can still be written to
	defer lock.Close()

	if f.isRenamed() {
		// Another run may have got there first.
		if err := root.Rename(f.from, f.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	now, err := root.ReadFile(f.path)
	switch isNew := f.from == ""; {
	case isNew && errors.Is(err, fs.ErrNotExist):
		return f.replace(nil)
	case err != nil:
		return err
	case string(now) != f.after && (isNew || string(now) != f.before):
		return errChanged
	}
	info, err := root.Lstat(f.path)
	if err != nil || string(now) == f.after && (f.from == "" || info.Mode() == f.newMode()) {
		return err
	}
	return f.replace(info)
}

// replace writes the content beside the file, and then renames it. old is nil for a new file.
func (f *file) replace(old fs.FileInfo) error {
	dir := filepath.Dir(f.path)
	scratch := filepath.Join(dir, scratchName)
	out, err := root.Create(scratch)
	if err != nil {
		return err
	}
	defer func() { _ = root.RemoveAll(scratch) }()
	owner := old
	if old == nil {
		owner, err = os.Stat(dir)
	}
	if err == nil {
		// This matters to root, as in a container, and only root can do it.
		stat := owner.Sys().(*syscall.Stat_t)
		_ = out.Chown(int(stat.Uid), int(stat.Gid))
	}
	if old != nil {
		err = out.Chmod(f.newMode())
	}
	if err == nil {
		_, err = out.WriteString(f.after)
	}
	if err := errors.Join(err, out.Sync(), out.Close()); err != nil {
		return err
	}
	if err := root.Rename(scratch, f.path); err != nil {
		return err
	}
	return disk.SyncDir(dir)
}

// emptyBlobs are what git's index holds for "git add -N", in SHA-1 and in SHA-256.
var emptyBlobs = []string{
	"e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
	"473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
}

// updateIndex gives a tracked file its new mode or name, and stages none of its content. Git sees neither
// by itself where it ignores modes or letter case.
func (f *file) updateIndex(ctx context.Context) error {
	top := git.Top(filepath.Dir(f.path))
	if top == "" || !f.madeExecutable && !f.isRenamed() {
		return nil
	}
	repo := git.Repo{Dir: top}
	from := disk.Rel(top, f.from)
	to := disk.Rel(top, f.path)
	listing, err := repo.Run(ctx, "ls-files", "-z", "--stage", "--", ":(literal)"+from)
	if err != nil || listing == "" {
		return err
	}
	entry := strings.Fields(listing) // the mode, the object, the stage and the name
	if entry[2] != "0" || slices.Contains(emptyBlobs, entry[1]) {
		return errors.New("the file is in conflict, or not added yet")
	}
	mode := entry[0]
	if f.madeExecutable {
		mode = executableMode
	}
	changes := fmt.Sprintf("0 %s\t%s\x00%s %[1]s\t%[4]s\x00", entry[1], from, mode, to)
	_, err = repo.Pipe(ctx, changes, "update-index", "-z", "--index-info")
	return err
}
