// Package corpus reads source documents, and splits them into sections.
package corpus

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/generated"
)

const (
	maxFileBytes = 16 << 20
	maxAllBytes  = 64 << 20
)

// Document is one file of a corpus, as UTF-8 with line feeds.
type Document struct {
	// Path is relative to the corpus.
	Path string `json:"path"`
	Text string `json:"text"`
}

// Read returns the file at path, or the Markdown files below it but for those in the directories of skip.
func Read(ctx context.Context, path string, skip []string) ([]Document, error) {
	root, err := disk.Real(path)
	if err != nil {
		return nil, contract.Errorf(contract.CodeInput, "cannot read the corpus: %w; give --corpus a Markdown file, or a folder of them", err)
	}
	var documents []Document
	size := 0
	err = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name := strings.TrimPrefix(file, root+"/")
		if file == root {
			name = filepath.Base(path)
		} else if strings.HasPrefix(entry.Name(), ".") || generated.IsTooling(entry.Name()) || slices.Contains(skip, file) || generated.ByUs(file, entry.Type()) {
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		isMarkdown := slices.Contains([]string{".md", ".markdown", ".mdx"}, strings.ToLower(filepath.Ext(name)))
		info, err := os.Stat(file)
		if err == nil && info.IsDir() && !entry.IsDir() {
			zerolog.Ctx(ctx).Warn().Msgf("%s is a link to a directory, and is left out of the corpus", file)
		}
		if err == nil && info.IsDir() || !isMarkdown && file != root {
			return nil
		}
		text, err := contract.ReadText(file, maxFileBytes)
		if size += len(text); size > maxAllBytes {
			return contract.Errorf(contract.CodeLimit, "the corpus %s has more than %d MiB of text; build a dataset for each part of it", path, maxAllBytes>>20)
		}
		documents = append(documents, Document{filepath.ToSlash(name), strings.ReplaceAll(text, "\r\n", "\n")})
		return err
	})
	if _, explained := errors.AsType[*contract.Error](err); err != nil && !explained {
		err = contract.Errorf(contract.CodeInput, "cannot read the corpus: %w", err)
	}
	if err == nil && !slices.ContainsFunc(documents, func(d Document) bool { return len(d.Sections()) > 0 }) {
		err = contract.Errorf(contract.CodeInput, "the corpus %s has no text; give --corpus a Markdown file, or a folder with .md files", path)
	}
	return documents, err
}
