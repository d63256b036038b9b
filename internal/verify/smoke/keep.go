package smoke

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"skill-publish-verify/internal/sys/disk"
)

// keeper puts back the skill's files after a command has changed them. It works from outside the sandbox on what
// commands have touched, so it follows no link out of the job.
type keeper struct {
	job *os.Root
	// dir has the copies, relative to the job.
	dir   string
	files []keptFile
	// undid is set once a file has been put back.
	undid bool
}

type keptFile struct {
	name, copy string
	info       fs.FileInfo
}

// keep copies those of some files that are regular ones.
func (k *keeper) keep(names []string) error {
	if err := k.job.MkdirAll(k.dir, 0o700); err != nil {
		return err
	}
	for i, name := range names {
		info, err := k.job.Lstat(name)
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		file := keptFile{name: name, copy: filepath.Join(k.dir, strconv.Itoa(i)), info: info}
		if err := k.copy(name, file.copy, 0o600); err != nil {
			return err
		}
		k.files = append(k.files, file)
	}
	return nil
}

// restore puts back each file that is not as it was.
func (k *keeper) restore() error {
	for _, file := range k.files {
		was := file.info
		now, err := k.job.Lstat(file.name)
		if err == nil && now.Mode() == was.Mode() && now.Size() == was.Size() && now.ModTime().Equal(was.ModTime()) {
			continue
		}
		k.undid = true
		if err := k.copy(file.copy, file.name, was.Mode().Perm()); err != nil {
			return err
		}
		if err := k.job.Chtimes(file.name, was.ModTime(), was.ModTime()); err != nil {
			return err
		}
	}
	return nil
}

func (k *keeper) copy(from, to string, mode fs.FileMode) error {
	source, err := k.job.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return k.write(to, source, mode)
}

// write makes a new file in place of whatever has its name.
func (k *keeper) write(name string, content io.Reader, mode fs.FileMode) error {
	if k.leadsToRunner(name) {
		return disk.ErrLink
	}
	if err := k.job.RemoveAll(name); err != nil {
		return err
	}
	if err := k.job.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	file, err := k.job.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	if err == nil {
		err = file.Chmod(mode)
	}
	return errors.Join(err, file.Close())
}

// leadsToRunner reports whether a link on the way to a file leads into the runner's own folder.
func (k *keeper) leadsToRunner(name string) bool {
	private := filepath.Dir(k.dir)
	parent, err := disk.Real(filepath.Join(k.job.Name(), filepath.Dir(name)))
	return !disk.Within(private, name) && err == nil && disk.Within(filepath.Join(k.job.Name(), private), parent)
}
