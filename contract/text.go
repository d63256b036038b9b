package contract

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadText reads a text file as people save them: UTF-8 or UTF-16, with any
// line ends. The result is UTF-8 with \n. A file of more than limit bytes is
// a CodeLimit error. For a file in another encoding it returns an error that
// matches ErrEncoding, along with the text as far as it can be read.
func ReadText(path string, limit int64) (string, error) {
	// Without O_NONBLOCK, opening a named pipe would wait for a writer.
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return "", err
	}
	if info.IsDir() {
		return "", fmt.Errorf("%s is a directory, not a file", path)
	}
	var data bytes.Buffer
	if info.Size() <= limit {
		data.Grow(int(info.Size()) + bytes.MinRead)
		if _, err := data.ReadFrom(io.LimitReader(f, limit+1)); err != nil {
			return "", err
		}
	}
	if info.Size() > limit || int64(data.Len()) > limit {
		return "", Errorf(CodeLimit, "%s is larger than the limit of %d MiB; make it shorter", path, limit>>20)
	}
	text, err := DecodeText(data.Bytes())
	if err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return text, err
}

// ErrEncoding reports text that is neither UTF-8 nor UTF-16 with a byte order mark.
var ErrEncoding = errors.New("this is not UTF-8 text; save the file as UTF-8")

// DecodeText is ReadText for bytes that are already in memory.
func DecodeText(data []byte) (string, error) {
	// A UTF-8 mark is removed first, or the decoder would hide bad bytes after it.
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 && !bytes.HasPrefix(data, []byte("\ufeff")) {
		return withLineFeeds(string(data)), nil
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return "", err
	}
	text := withLineFeeds(string(data))
	for i, r := range text {
		if r == 0 || r == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd") {
			return strings.ToValidUTF8(text, "\ufffd"), fmt.Errorf("%s: %w", position(text, i), ErrEncoding)
		}
	}
	return text, nil
}

func withLineFeeds(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// position names a byte offset as an editor would.
func position(text string, offset int) string {
	before := text[:min(max(offset, 0), len(text))]
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
	return fmt.Sprintf("line %d, column %d", strings.Count(before, "\n")+1, column+1)
}
