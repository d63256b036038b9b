package report

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/generated"
)

// Document is a result that has each of the file formats.
type Document interface {
	HTML(w io.Writer) error
	JUnit(w io.Writer) error
	Markdown(w io.Writer) error
}

// Files are the report files that the user asked for; a blank one was not asked for.
type Files struct {
	HTML     string `json:"html,omitempty"`
	JUnit    string `json:"junit,omitempty"`
	Markdown string `json:"markdown,omitempty"`
}

// Paths lists the files that were asked for.
func (f Files) Paths() (paths []string) {
	for _, path := range []string{f.HTML, f.JUnit, f.Markdown} {
		if path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// Check finds a file that cannot be written, or must not be, before any work is spent on it.
func (f Files) Check() error {
	paths := f.Paths()
	for i, path := range paths {
		info, err := os.Stat(path)
		switch {
		case slices.Contains(paths[:i], path) && !strings.HasPrefix(path, "/dev/"):
			return contract.Errorf(contract.CodeUsage, "%s is named for two reports; give each a file of its own", path)
		case err == nil && info.Size() > 0 && strings.EqualFold(filepath.Ext(path), ".json"):
			return contract.Errorf(contract.CodeUsage, "the report would replace %s, which may be a case or tasks; name another file, and for JSON use --json", path)
		case errors.Is(err, fs.ErrNotExist):
			if err = os.MkdirAll(filepath.Dir(path), 0o755); err == nil {
				err = unix.Access(filepath.Dir(path), unix.W_OK)
			}
		case err == nil && info.IsDir():
			err = errors.New("it is a directory")
		case err == nil:
			err = unix.Access(path, unix.W_OK)
		}
		if err != nil {
			return unwritable(path, err)
		}
	}
	return nil
}

// Write renders a document to each file.
func (f Files) Write(d Document) error {
	marked := func(w io.Writer) error {
		err := d.Markdown(w)
		fmt.Fprintf(w, "\n%s\n", generated.ReportEnd)
		return err
	}
	return errors.Join(WriteFile(f.HTML, d.HTML), WriteFile(f.JUnit, d.JUnit), WriteFile(f.Markdown, marked))
}

// WriteFile renders to path, unless that is blank. It writes in place, since the path may be a pipe.
func WriteFile(path string, render func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return unwritable(path, err)
	}
	// Opening these anew would empty a file that they lead to.
	f, closeFile := map[string]*os.File{"/dev/stdout": os.Stdout, "/dev/stderr": os.Stderr}[path], func() error { return nil }
	if f == nil {
		var err error
		if f, err = os.Create(path); err != nil {
			return unwritable(path, err)
		}
		closeFile = f.Close
	}
	w := bufio.NewWriter(f)
	if err := errors.Join(render(w), w.Flush(), closeFile()); err != nil {
		if known, ok := errors.AsType[*contract.Error](err); ok {
			return known
		}
		return unwritable(path, err)
	}
	return nil
}

func unwritable(path string, err error) error {
	return contract.Errorf(contract.CodeInput, "cannot write %s: %w; name a file that can be written", path, err).Retry()
}
