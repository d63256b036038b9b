package disk

import (
	"bytes"
	"io"
	"os"
	"syscall"
)

// Head returns up to n bytes from the start of a regular file. For anything else, such as a pipe, it returns nil.
func Head(path string, n int64) []byte {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // it may have been replaced since
	if err != nil {
		return nil
	}
	defer file.Close()
	var data bytes.Buffer
	data.Grow(int(min(info.Size(), n)) + bytes.MinRead)
	_, _ = data.ReadFrom(io.LimitReader(file, n)) // what could be read is all there is to give
	return data.Bytes()
}
