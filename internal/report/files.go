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
	// SARIF is only for a document that has that format too.
	SARIF string `json:"sarif,omitempty"`
}

// Paths lists the files that were asked for.
func (f Files) Paths() (paths []string) {
	for _, path := range []string{f.HTML, f.JUnit, f.Markdown, f.SARIF} {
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
		if slices.Contains(paths[:i], path) && !strings.HasPrefix(path, "/dev/") {
			return contract.Errorf(contract.CodeUsage, "%s is named for two reports; give each a file of its own", path)
		}
		if holdsJSON(path) && path != f.SARIF {
			return contract.Errorf(contract.CodeUsage,
				"the report would replace %s, which may be a case or tasks; name another file, and for JSON use --json",
				path)
		}
		if err := checkWritable(path); err != nil {
			return unwritable(path, err)
		}
	}
	return nil
}

func holdsJSON(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Size() > 0 && strings.EqualFold(filepath.Ext(path), ".json")
}

// checkWritable makes the file's directory, and returns why the file could not be written.
func checkWritable(path string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		return unix.Access(filepath.Dir(path), unix.W_OK)
	case err != nil:
		return err
	case info.IsDir():
		return errors.New("it is a directory")
	default:
		return unix.Access(path, unix.W_OK)
	}
}

// Write renders a document to each file. One that cannot be written does not cost the user the others.
func (f Files) Write(d Document) error {
	marked := func(w io.Writer) error {
		if err := d.Markdown(w); err != nil {
			return err
		}
		_, err := fmt.Fprintf(w, "\n%s\n", generated.ReportEnd)
		return err
	}
	htmlErr := WriteFile(f.HTML, d.HTML)
	junitErr := WriteFile(f.JUnit, d.JUnit)
	markdownErr := WriteFile(f.Markdown, marked)
	var sarifErr error
	if located, ok := d.(interface{ SARIF(io.Writer) error }); ok {
		sarifErr = WriteFile(f.SARIF, located.SARIF)
	}
	return errors.Join(htmlErr, junitErr, markdownErr, sarifErr)
}

// WriteFile renders to path, unless that is blank. It writes in place, since the path may be a pipe.
func WriteFile(path string, render func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	err := renderTo(path, render)
	if known, ok := errors.AsType[*contract.Error](err); ok {
		return known
	}
	if err != nil {
		return unwritable(path, err)
	}
	return nil
}

func renderTo(path string, render func(io.Writer) error) error {
	// Opening these two anew would empty a file that they are redirected to.
	switch path {
	case "/dev/stdout":
		return renderBuffered(os.Stdout, render)
	case "/dev/stderr":
		return renderBuffered(os.Stderr, render)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	if err := renderBuffered(f, render); err != nil {
		_ = f.Close()
		return err
	}
	return f.Close()
}

// renderBuffered also catches the writes that render does not check: the buffer keeps the first error.
func renderBuffered(w io.Writer, render func(io.Writer) error) error {
	buffer := bufio.NewWriter(w)
	if err := render(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

func unwritable(path string, err error) error {
	return contract.Errorf(contract.CodeInput,
		"cannot write %s: %w; name a file that can be written", path, err).Retry()
}
