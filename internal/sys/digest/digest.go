// Package digest names things by their content, so that work on them can be reused.
package digest

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Of returns the digest of values that can be written as JSON.
func Of(values ...any) string {
	data, err := json.Marshal(values)
	if err != nil {
		panic(err) // a type that JSON cannot hold is a bug in the caller
	}
	return Bytes(data)
}

// Bytes returns the SHA-256 of data, in hexadecimal.
func Bytes(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// File returns the SHA-256 of a file's content, which it does not hold in memory.
func File(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, f)
	return fmt.Sprintf("%x", sum.Sum(nil)), err
}

// Files returns the digest of the named files in dir: their names, their
// content and whether they can be run. A link counts as its target's name.
func Files(dir string, names []string) (string, error) {
	sum := sha256.New()
	for _, name := range names {
		path := filepath.Join(dir, name)
		info, err := os.Lstat(path)
		if err != nil {
			return "", err
		}
		var content string
		if info.Mode()&fs.ModeSymlink != 0 {
			content, err = os.Readlink(path)
		} else if info.Mode().IsRegular() {
			content, err = File(path)
		}
		if err != nil {
			return "", err
		}
		fmt.Fprintf(sum, "%q %v %t %q\n", name, info.Mode().Type(), info.Mode()&0o100 != 0, content)
	}
	return fmt.Sprintf("%x", sum.Sum(nil)), nil
}

// Tree returns the digest of a file, or of a directory with all that is in it.
// A link to a file counts as that file. Paths for which skip is true are left out.
func Tree(root string, skip func(path string) bool) (string, error) {
	sum := sha256.New()
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case skip(path) && entry.IsDir():
			return fs.SkipDir
		case skip(path):
			return nil
		}
		var content string
		info, statErr := os.Stat(path)
		if statErr == nil && info.Mode().IsRegular() {
			content, err = File(path)
			content += fmt.Sprint(info.Mode()&0o100 != 0)
		}
		fmt.Fprintf(sum, "%q %s\n", path[len(root):], content)
		return err
	})
	return fmt.Sprintf("%x", sum.Sum(nil)), err
}
