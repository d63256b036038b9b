package disk

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// readWithoutWaiting opens even a named pipe that has no writer.
const readWithoutWaiting = os.O_RDONLY | syscall.O_NONBLOCK

var errIrregular = errors.New("not a regular file")

// Open opens a regular file for reading. It refuses a pipe or a device, which may never end.
func Open(path string) (*os.File, error) {
	return onlyRegular(os.OpenFile(path, readWithoutWaiting, 0))
}

func onlyRegular(file *os.File, err error) (*os.File, error) {
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		file.Close()
		return nil, &fs.PathError{Op: "open", Path: file.Name(), Err: errIrregular}
	}
	return file, nil
}

// Head returns up to n bytes from the start of a regular file. For anything else, such as a pipe, it returns nil.
func Head(path string, n int64) []byte {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := Open(path) // it may have been replaced since
	if err != nil {
		return nil
	}
	defer file.Close()
	var data bytes.Buffer
	data.Grow(int(min(info.Size(), n)) + bytes.MinRead)
	_, _ = data.ReadFrom(io.LimitReader(file, n)) // what could be read is all there is to give
	return data.Bytes()
}
