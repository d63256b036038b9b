// Package corpus reads source documents, and splits them into sections.
package corpus

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/generated"
)

const (
	maxFileBytes   = 16 << 20
	maxCorpusBytes = 64 << 20
)

// Document is one file of a corpus, as UTF-8 with line feeds.
type Document struct {
	// Path is relative to the corpus.
	Path string `json:"path"`
	Text string `json:"text"`
}

// Read returns the file at path, or the Markdown files below it. It leaves out hidden
// and generated files, and the directories in skip, whose links must be resolved.
func Read(ctx context.Context, path string, skip []string) ([]Document, error) {
	root, err := disk.Real(path)
	if err != nil {
		return nil, contract.Errorf(contract.CodeInput,
			"cannot read the corpus: %w; give --corpus a Markdown file, or a folder of them", err)
	}
	w := &walker{given: path, root: root, skip: skip, log: zerolog.Ctx(ctx)}
	if err := filepath.WalkDir(root, w.visit); err != nil {
		if _, explained := errors.AsType[*contract.Error](err); explained {
			return nil, err
		}
		return nil, contract.Errorf(contract.CodeInput, "cannot read the corpus: %w", err)
	}
	hasText := func(d Document) bool { return len(d.Sections()) > 0 }
	if !slices.ContainsFunc(w.documents, hasText) {
		return nil, contract.Errorf(contract.CodeInput,
			"the corpus %s has no text; give --corpus a Markdown file, or a folder with .md files", path)
	}
	return w.documents, nil
}

// walker collects the documents of a corpus.
type walker struct {
	// given is the corpus as the user named it, and root is that with its links resolved.
	given, root string
	skip        []string
	log         *zerolog.Logger

	documents []Document
	size      int
}

func (w *walker) visit(file string, entry fs.DirEntry, err error) error {
	switch {
	case err != nil:
		return err
	case file == w.root && entry.IsDir():
		return nil
	case file == w.root: // a file that the user named is read whatever its extension
		return w.add(file, filepath.Base(w.given))
	case w.excludes(file, entry):
		if entry.IsDir() {
			return fs.SkipDir
		}
	case entry.IsDir():
	case disk.IsDir(file):
		w.log.Warn().Msgf("%s is a link to a directory, and is left out of the corpus", file)
	case isMarkdown(file):
		return w.add(file, strings.TrimPrefix(file, w.root+"/"))
	}
	return nil
}

func (w *walker) excludes(file string, entry fs.DirEntry) bool {
	return strings.HasPrefix(entry.Name(), ".") ||
		generated.IsTooling(entry.Name()) ||
		slices.Contains(w.skip, file) ||
		generated.ByUs(file, entry.Type())
}

func (w *walker) add(file, name string) error {
	text, err := contract.ReadText(file, maxFileBytes)
	if err != nil {
		return err
	}
	w.size += len(text)
	if w.size > maxCorpusBytes {
		return contract.Errorf(contract.CodeLimit,
			"the corpus %s has more than %d MiB of text; build a dataset for each part of it",
			w.given, maxCorpusBytes>>20)
	}
	w.documents = append(w.documents, Document{Path: filepath.ToSlash(name), Text: NormalizeNewlines(text)})
	return nil
}

// NormalizeNewlines returns a file's text as a Document holds it.
func NormalizeNewlines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

func isMarkdown(path string) bool {
	return slices.Contains([]string{".md", ".markdown", ".mdx"}, strings.ToLower(filepath.Ext(path)))
}
