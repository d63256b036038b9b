package task

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/agent/judge"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/filetype"
	"skill-publish-verify/internal/sys/generated"
	"skill-publish-verify/internal/sys/secret"
)

// What a judge is shown of an agent's changes.
const (
	maxChanged     = 200
	maxChangedText = 40_000
	maxAllText     = 200_000
)

// changes compares a workspace with how it began.
func changes(start, workspace string, secrets secret.Redactor) []judge.File {
	changed := []judge.File{}
	room := maxAllText
	names := slices.Concat(filesIn(start), filesIn(workspace))
	slices.Sort(names)
	names = slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		old, errOld := digest.Files(start, []string{name})
		now, errNow := digest.Files(workspace, []string{name})
		return errOld == nil && errNow == nil && old == now
	})
	for _, name := range loneFirst(names) {
		before, after := filepath.Join(start, name), filepath.Join(workspace, name)
		_, errOld := os.Lstat(before)
		_, errNow := os.Lstat(after)
		if len(changed) == maxChanged {
			return append(changed, judge.File{Path: "…", Status: "more files changed than can be listed"})
		}
		f := judge.File{Path: name, Status: "removed"}
		if errNow == nil {
			f.Status, f.Text = "added", textOf(after)
		}
		if errNow == nil && errOld == nil {
			f.Status, f.Text = "modified", excerpt.Diff(textOf(before), f.Text)
		}
		f.Text = excerpt.Clip(secrets.Replace(f.Text), min(maxChangedText, max(room, 200)))
		changed, room = append(changed, f), room-len(f.Text)
	}
	return changed
}

// loneFirst sorts paths so that a directory with a flood of them, such as a tool's output, cannot crowd out the rest.
func loneFirst(names []string) []string {
	top := func(name string) string { return name[:strings.IndexByte(name+"/", '/')] }
	crowd := map[string]int{}
	for _, name := range names {
		crowd[top(name)]++
	}
	slices.SortStableFunc(names, func(a, b string) int { return crowd[top(a)] - crowd[top(b)] })
	return names
}

func filesIn(dir string) (names []string) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case name == ".git" || generated.IsCache(name) || disk.Exists(filepath.Join(dir, name, "pyvenv.cfg")):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir():
			names = append(names, name)
		}
		return nil
	})
	return names
}

// textOf returns a file's text, or a description of one that has none to show.
func textOf(path string) string {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		target, _ := os.Readlink(path)
		return strings.TrimSuffix("(not a regular file) "+target, " ")
	}
	a := filetype.Describe(path)
	if text, err := contract.ReadText(path, 4<<20); err == nil && (a.TextHead != "" || a.Size == 0) {
		return text
	}
	return fmt.Sprintf("(%s, %d bytes)\n%s", a.Type, a.Size, a.TextHead)
}

// showTo copies the changed files into a judge's workspace. They go below files/, where none is taken for instructions.
func showTo(judgeWorkspace, workspace string, changed []judge.File) error {
	if disk.Exists(asLeft(workspace)) {
		workspace = asLeft(workspace)
	}
	for _, f := range changed {
		if info, err := os.Lstat(filepath.Join(workspace, f.Path)); err == nil && info.Mode().IsRegular() && info.Size() <= 32<<20 && info.Mode()&0o400 != 0 {
			if err := skill.CopyAll(filepath.Join(workspace, f.Path), filepath.Join(judgeWorkspace, "files", f.Path)); err != nil {
				return err
			}
		}
	}
	return nil
}
