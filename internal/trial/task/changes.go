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
	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/filetype"
	"skill-publish-verify/internal/sys/generated"
	"skill-publish-verify/internal/sys/secret"
)

// Limits on what a judge is shown of an agent's changes.
const (
	maxChangedFiles = 200
	// A file's text gets what is left of maxTotalChars, but from minFileChars to maxFileChars.
	maxTotalChars = 200_000
	minFileChars  = 200
	maxFileChars  = 40_000
	// A file above maxTextBytes is described instead of read.
	maxTextBytes = 4 << 20
)

// listChanges describes how a workspace differs from start, which has the files that it began with.
func listChanges(start, workspace string, redactor secret.Redactor) []judge.File {
	changed := []judge.File{} // not nil, which would tell the judge that the agent could change no files
	charsLeft := maxTotalChars
	names := changedNames(start, workspace)
	sortSmallFoldersFirst(names)
	for _, name := range names {
		if len(changed) == maxChangedFiles {
			return append(changed, judge.File{Path: "…", Status: "more files changed than can be listed"})
		}
		status, text := describeChange(filepath.Join(start, name), filepath.Join(workspace, name))
		text = excerpt.Clip(redactor.Replace(text), min(maxFileChars, max(charsLeft, minFileChars)))
		charsLeft -= len(text)
		changed = append(changed, judge.File{Path: name, Status: status, Text: text})
	}
	return changed
}

// changedNames returns the sorted paths of the files that were added, removed or modified.
func changedNames(start, workspace string) []string {
	names := slices.Concat(filesIn(start), filesIn(workspace))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		before, errBefore := digest.Files(start, []string{name})
		after, errAfter := digest.Files(workspace, []string{name})
		return errBefore == nil && errAfter == nil && before == after
	})
}

// filesIn lists the files below dir, without its repository, caches, virtual environments and what cannot be read.
func filesIn(dir string) []string {
	var names []string
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil
		}
		isVirtualEnv := disk.Exists(filepath.Join(dir, name, "pyvenv.cfg"))
		if name == ".git" || generated.IsCache(name) || isVirtualEnv {
			return skipIfDir(entry)
		}
		if !entry.IsDir() {
			names = append(names, name)
		}
		return nil
	})
	return names
}

// sortSmallFoldersFirst orders paths by how many of them share their top folder,
// so that a folder full of a tool's output cannot push the other files off the list.
func sortSmallFoldersFirst(names []string) {
	top := func(name string) string {
		folder, _, _ := strings.Cut(name, "/")
		return folder
	}
	counts := map[string]int{}
	for _, name := range names {
		counts[top(name)]++
	}
	slices.SortStableFunc(names, func(a, b string) int { return counts[top(a)] - counts[top(b)] })
}

// describeChange returns what happened to a file, with the text of a new one or the diff of a modified one.
func describeChange(before, after string) (status, text string) {
	if _, err := os.Lstat(after); err != nil {
		return "removed", ""
	}
	if _, err := os.Lstat(before); err != nil {
		return "added", textOf(after)
	}
	return "modified", excerpt.Diff(textOf(before), textOf(after))
}

// textOf returns a file's text, or a description of a file that has none to show.
func textOf(path string) string {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		target, _ := os.Readlink(path)
		return strings.TrimSuffix("(not a regular file) "+target, " ")
	}
	file := filetype.Describe(path)
	text, err := contract.ReadText(path, maxTextBytes)
	if err == nil && (file.TextHead != "" || file.Size == 0) {
		return text
	}
	return fmt.Sprintf("(%s, %d bytes)\n%s", file.Type, file.Size, file.TextHead)
}
