package generated

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ReportEnd is a comment in Markdown, HTML and XML alike. Each report has it at its end, before any closing tags.
const ReportEnd = "<!-- skill-publish-verify: end -->"

// isReport reports whether the regular file at path is one of the tool's reports.
// SKILL.md and a README are not, whatever was pasted into them.
func isReport(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	isMarkup := slices.Contains([]string{".md", ".html", ".htm", ".xml"}, filepath.Ext(name))
	if !isMarkup || name == "skill.md" || name == "readme.md" {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	var tail [len(ReportEnd) + 32]byte
	_, _ = f.Seek(-int64(len(tail)), io.SeekEnd) // a shorter file is read from its start
	n, _ := f.Read(tail[:])
	return bytes.Contains(tail[:n], []byte(ReportEnd))
}

// JobFolder is the folder in a job that holds the runner's own files.
const JobFolder = ".job"

const (
	ignoreFile = ".gitignore"
	ignoreAll  = "# skill-publish-verify keeps its own files here.\n*\n"
)

// MakeDir makes a directory for the tool's files, and marks it in a way that also
// has git ignore it. One that already holds something is the user's, and stays as it is.
func MakeDir(dir string) error {
	entries, err := os.ReadDir(dir)
	if len(entries) > 0 || err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	mark := filepath.Join(dir, ignoreFile)
	if err := os.WriteFile(mark, []byte(ignoreAll), 0o644); err != nil {
		_ = os.Remove(mark) // or the next run would take the directory for the user's
		return err
	}
	return nil
}

// isDir reports whether MakeDir has marked dir.
func isDir(dir string) bool {
	path := filepath.Join(dir, ignoreFile)
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(ignoreAll)) {
		return false
	}
	text, _ := os.ReadFile(path)
	return string(text) == ignoreAll
}

// ByUs reports whether this tool wrote what is at path, which has that mode. A report names commands and
// answers, so one that was taken for part of a skill or a fixture would document a repair, or give a task away.
func ByUs(path string, mode os.FileMode) bool {
	return mode.IsDir() && isDir(path) || mode.IsRegular() && isReport(path)
}
