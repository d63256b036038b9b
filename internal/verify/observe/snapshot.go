package observe

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/generated"
)

// File is what tells that a file has changed. Moving a file changes none of it.
type File struct {
	Size int64       `json:"size,omitempty"`
	Time int64       `json:"time,omitempty"`
	Mode fs.FileMode `json:"mode,omitempty"`
	// Hash is set only by Snapshot.Hash.
	Hash string `json:"hash,omitempty"`
	// MarkedExecutable stands in for Mode in the jobs of the first release.
	MarkedExecutable bool `json:"executable,omitempty"`
}

// SameContent goes by the hashes if there are any, and else by size and time.
func (f File) SameContent(other File) bool {
	if f.Hash != "" || other.Hash != "" {
		return f.Hash == other.Hash
	}
	return f.Size == other.Size && f.Time == other.Time
}

// Executable reports whether it is a regular file that can be run.
func (f File) Executable() bool { return f.MarkedExecutable || f.Mode.IsRegular() && f.Mode&0o111 != 0 }

// Snapshot has each file and directory below a directory, by its relative path.
type Snapshot map[string]File

// Scan takes a snapshot of dir. It leaves out caches, the paths to skip, and whatever cannot be read.
func Scan(dir string, skip ...string) Snapshot {
	found := Snapshot{}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return nil
		}
		if !slices.Contains(skip, name) && !generated.IsCache(name) {
			found.Add(dir, name)
		} else if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	return found
}

// ScanIn is Scan for a folder of a job. One that a command has replaced with a link has nothing in it.
func ScanIn(job disk.Beneath, dir string) Snapshot {
	if !job.Has(dir) {
		return Snapshot{}
	}
	return Scan(dir)
}

// Add puts one path below dir in the snapshot, if it exists.
func (s Snapshot) Add(dir, name string) {
	info, err := os.Lstat(filepath.Join(dir, name))
	switch {
	case err != nil:
	case info.IsDir():
		s[name] = File{Mode: fs.ModeDir}
	default:
		s[name] = File{Size: info.Size(), Time: info.ModTime().UnixNano(), Mode: info.Mode()}
	}
}

// Hash reads the named files of the snapshot of dir, so that one which is written again as it was has not changed.
func (s Snapshot) Hash(ctx context.Context, dir string, names []string) error {
	for _, name := range names {
		if file, exists := s[name]; exists {
			file.Hash = HashOf(filepath.Join(dir, name))
			s[name] = file
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// HashOf returns "" for what is neither a link nor a regular file that can be read.
func HashOf(path string) string {
	if target, err := os.Readlink(path); err == nil {
		return "link to " + target
	}
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return ""
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	hash := sha256.New()
	_, _ = io.CopyBuffer(hash, io.LimitReader(f, info.Size()), make([]byte, min(info.Size()+1, 64<<10)))
	return fmt.Sprintf("%.12x", hash.Sum(nil))
}

// Names returns every path, sorted.
func (s Snapshot) Names() []string { return slices.Sorted(maps.Keys(s)) }

// Files returns the sorted paths of all but the directories.
func (s Snapshot) Files() []string {
	return slices.DeleteFunc(s.Names(), func(name string) bool { return s[name].Mode.IsDir() })
}

// ChangedSince returns the sorted paths that are new, or differ in any way.
func (s Snapshot) ChangedSince(before Snapshot) []string {
	return slices.DeleteFunc(s.Names(), func(name string) bool { return s[name] == before[name] })
}
