package disk

import (
	"io"
	"os"
	"syscall"
)

// Head returns up to n bytes from the start of a regular file. For anything else, such as a pipe, it returns nil.
func Head(path string, n int64) []byte {
	if !IsFile(path) {
		return nil
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // it may have been replaced since
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, n))
	return data
}
