package skill

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/git"
)

const (
	// firstLinesBytes is how far into a file its kind of line end is looked for.
	firstLinesBytes = 8 << 10
	// namesPerCall keeps a command line short.
	namesPerCall = 200
)

var crlf = []byte("\r\n")

// GetsLF reports whether a file has CRLF only in the author's folder, since git stores it with LF.
func (t *Tree) GetsLF(name string) bool {
	return t.getLF != nil && len(t.getLF([]string{name})) > 0
}

// convertedByGit returns the files in dir, among some, that have CRLF there and LF in a clone.
// git reads each file that it is asked about, so it is not asked about a whole repository.
func convertedByGit(ctx context.Context, dir string, names []string) (converted []string) {
	repo := git.Repo{Dir: dir}
	convertsAll := sync.OnceValue(func() bool {
		setting, _ := repo.Run(ctx, "config", "--type=bool-or-str", "core.autocrlf") // which fails if it is not set
		return slices.Contains([]string{"true", "input"}, strings.TrimSpace(setting))
	})
	for some := range slices.Chunk(names, namesPerCall) {
		args := []string{"ls-files", "-z", "--eol", "--"}
		for _, name := range some {
			args = append(args, ":(literal)"+name)
		}
		listing, _ := repo.Run(ctx, args...) // without an answer, files stay as they are
		for record := range records(listing) {
			ends, name, _ := strings.Cut(record, "\t")
			_, attribute, _ := strings.Cut(ends, "attr/")
			attribute = strings.TrimSpace(attribute)
			isStoredAsLF := strings.HasPrefix(ends, "i/lf") && !strings.Contains(ends, "w/lf")
			staysLF := attribute != "-text" && !strings.HasSuffix(attribute, "eol=crlf")
			// If nothing has git convert them, the line ends are an edit that is not committed yet.
			if isStoredAsLF && staysLF && (attribute != "" || convertsAll()) {
				converted = append(converted, name)
			}
		}
	}
	return converted
}

// convertLineEnds gives the copy of the skill in dir the line ends of a clone.
func (t *Tree) convertLineEnds(dir string) error {
	if t.getLF == nil {
		return nil
	}
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return err
	}
	withCRLF := slices.DeleteFunc(t.Shipped(), func(name string) bool {
		mode, _ := t.Mode(name)
		return !mode.IsRegular() || !bytes.Contains(disk.Head(filepath.Join(dir, name), firstLinesBytes), crlf)
	})
	for _, name := range t.getLF(withCRLF) {
		path := filepath.Join(dir, name)
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		// The file exists, so it keeps its mode.
		if err := os.WriteFile(path, bytes.ReplaceAll(content, crlf, []byte("\n")), 0o600); err != nil {
			return err
		}
	}
	return nil
}
