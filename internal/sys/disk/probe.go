package disk

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// ErrNoExec says that a file system runs no programs.
var ErrNoExec = errors.New("its file system is mounted noexec, or keeps no execute permission")

// TryWrite returns why a file cannot be written in dir. It tries, because
// access(2) knows nothing of a full disk or of Landlock.
func TryWrite(dir string) error {
	f, err := os.CreateTemp(dir, ".probe-")
	if err != nil {
		return err
	}
	defer f.Close()
	if err := os.Remove(f.Name()); err != nil {
		return err
	}
	_, err = f.WriteString("\n")
	return err
}

// TryExec returns ErrNoExec if a program that is written in dir could not be run.
func TryExec(dir string) error {
	f, err := os.CreateTemp(dir, ".probe-")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(f.Name()) }()
	defer f.Close()
	_ = f.Chmod(0o700) // a file system without modes may refuse this, and still run every file
	err = unix.Access(f.Name(), unix.X_OK)
	if errors.Is(err, fs.ErrPermission) {
		return ErrNoExec
	}
	return err
}
