// Package filetype says what a file holds, going by its content.
package filetype

import (
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"github.com/gabriel-vasile/mimetype"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/excerpt"
)

// Directory is the type of a directory.
const Directory = "inode/directory"

const (
	sniffBytes    = 8 << 10
	textHeadRunes = 2000
)

// Describe says what is at path, reading no more than the start of a file.
func Describe(path string) contract.Artifact {
	a := contract.Artifact{Path: path}
	info, err := os.Stat(path)
	if err != nil {
		return a
	}
	a.Exists = true
	if info.IsDir() {
		a.Type = Directory
		a.Size = treeSize(path)
		return a
	}
	a.Size = info.Size()
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return a
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(f, sniffBytes))
	kind := mimetype.Detect(head)
	a.Type, _, _ = strings.Cut(kind.String(), ";")
	for ; kind != nil; kind = kind.Parent() {
		if kind.Is("text/plain") {
			text, _ := contract.DecodeText(head) // the cut may fall inside a character
			a.TextHead = excerpt.Head(text, textHeadRunes)
		}
	}
	return a
}

// treeSize adds up the regular files below dir that can be read.
func treeSize(dir string) (size int64) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil
	})
	return size
}
