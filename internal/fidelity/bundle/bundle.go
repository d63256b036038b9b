// Package bundle stores results that must not change, such as a dataset: a
// directory of files with a manifest, named by a digest of them all.
package bundle

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
)

const (
	// formatVersion covers every kind of bundle, with all its files.
	formatVersion = 1
	manifestFile  = "manifest.json"
	origin        = "Its questions, answers and judgments are model-written."
)

// Header starts a manifest.
type Header struct {
	disk.Header
	Kind string `json:"kind"`
	// ID is the kind and a digest of the manifest's bytes, less the ID itself and the time.
	ID      string `json:"id"`
	Created string `json:"created_at,omitempty"`
	Origin  string `json:"origin"`
	// Files has the SHA-256 of each of the others.
	Files map[string]string `json:"files"`
}

func (h *Header) header() *Header { return h }

// Manifest is a pointer to a struct that embeds a Header.
type Manifest interface{ header() *Header }

// Stamp dates a bundle. One that is not dated has no byte that its ID does not cover.
func (h *Header) Stamp() { h.Created = time.Now().UTC().Format("2006-01-02T15:04:05.000Z") }

func (h *Header) idOf(manifest []byte) string {
	for _, value := range []string{h.ID, h.Created} {
		if value != "" {
			manifest = bytes.Replace(manifest, []byte(`"`+value+`"`), []byte(`""`), 1)
		}
	}
	return fmt.Sprintf("%s-%.8x", h.Kind, sha256.Sum256(manifest))
}

// Lines returns records as JSON Lines.
func Lines[T any](records []T) []byte {
	var b bytes.Buffer
	for _, record := range records {
		if err := contract.Encode(&b, record); err != nil {
			panic(err) // a record that JSON cannot hold is a bug in the caller
		}
	}
	return b.Bytes()
}

// Document returns a value as indented JSON.
func Document(v any) []byte {
	var b bytes.Buffer
	_ = json.Indent(&b, Lines([]any{v}), "", "  ") // it is valid JSON
	return b.Bytes()
}

// Write publishes a bundle below parent, whole or not at all, and returns its directory.
func Write(parent, kind string, m Manifest, files map[string][]byte) (string, error) {
	h := m.header()
	h.Format, h.Kind, h.ID, h.Origin, h.Files = formatVersion, kind, "", origin, map[string]string{}
	for name, data := range files {
		h.Files[name] = fmt.Sprintf("%x", sha256.Sum256(data))
	}
	h.ID = h.idOf(Document(m))
	dir := filepath.Join(parent, h.ID)
	if err := write(dir, files, Document(m)); err != nil {
		return "", contract.Errorf(contract.CodeInput, "cannot write %s: %w; make that place writable, and run the command again", dir, err).Retry()
	}
	return dir, nil
}

func write(dir string, files map[string][]byte, manifest []byte) error {
	target := dir // the same content again only mends what is there
	if !disk.Exists(dir) {
		target = filepath.Join(filepath.Dir(dir), fmt.Sprintf(".partial-%s-%d", filepath.Base(dir), os.Getpid()))
		defer func() { _ = disk.RemoveAll(target) }()
	}
	errs := []error{os.MkdirAll(target, 0o755)}
	for name, data := range files {
		errs = append(errs, disk.WriteFile(filepath.Join(target, name), data, 0o444))
	}
	if err := errors.Join(append(errs, disk.WriteFile(filepath.Join(target, manifestFile), manifest, 0o444))...); err != nil || target == dir {
		return err
	}
	if err := os.Rename(target, dir); err != nil && !disk.Exists(filepath.Join(dir, manifestFile)) {
		return err
	}
	return disk.SyncDir(filepath.Dir(dir))
}

// List returns the directories below parent that have a manifest.
func List(parent string) (dirs []string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if dir := filepath.Join(parent, entry.Name()); !strings.HasPrefix(entry.Name(), ".") && disk.Exists(filepath.Join(dir, manifestFile)) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// Is reports whether dir looks like a bundle of any kind or format.
func Is(dir string) bool {
	var h Header
	return disk.ReadJSON(filepath.Join(dir, manifestFile), &h) == nil && h.Format > 0 && h.Kind != "" && strings.HasPrefix(h.ID, h.Kind+"-")
}

// Owns reports whether path is one of the files of a bundle.
func Owns(path string) bool {
	var h Header
	_ = disk.ReadJSON(filepath.Join(filepath.Dir(path), manifestFile), &h) // Is says whether there is one
	return Is(filepath.Dir(path)) && (filepath.Base(path) == manifestFile || h.Files[filepath.Base(path)] != "")
}

// ReadManifest reads and checks the manifest alone. Its errors are contract.CodeInput.
func ReadManifest(dir, kind string, m Manifest) error {
	path := filepath.Join(dir, manifestFile)
	data, err := os.ReadFile(path)
	if inside := List(dir); err != nil && len(inside) > 0 {
		return contract.Errorf(contract.CodeInput, "%s is not a %s, though it holds %s; name that directory", dir, kind, inside[0])
	} else if err != nil {
		return contract.Errorf(contract.CodeInput, "%s is not a %s: %w; name the directory that was printed when it was made", dir, kind, err)
	}
	if err := disk.ReadVersioned(path, formatVersion, m); err != nil {
		return err
	}
	switch h := m.header(); {
	case h.idOf(data) != h.ID:
		return Altered(path, "it does not match its id")
	case h.Kind != kind:
		return contract.Errorf(contract.CodeInput, "%s is a %s, not a %s", dir, h.Kind, kind)
	}
	return nil
}

// Altered is the error for a file that is not as it was published.
func Altered(path, why string) error {
	return contract.Errorf(contract.CodeInput, "%s has been altered: %s. Restore it, or make it anew; if git changes its line ends, mark it -text in .gitattributes", path, why)
}

// Files are those of a bundle that has been checked.
type Files struct {
	dir  string
	Data map[string][]byte
}

// Open reads a bundle, and checks every byte of it. Its errors are contract.CodeInput.
func Open(dir, kind string, m Manifest) (Files, error) {
	files := Files{dir, map[string][]byte{}}
	if err := ReadManifest(dir, kind, m); err != nil {
		return files, err
	}
	sums := m.header().Files
	for _, name := range slices.Sorted(maps.Keys(sums)) {
		path := filepath.Join(dir, filepath.Base(name))
		data, err := os.ReadFile(path)
		if err != nil {
			return files, Altered(path, "it cannot be read")
		}
		if files.Data[name] = data; fmt.Sprintf("%x", sha256.Sum256(data)) != sums[name] {
			return files, Altered(path, "it does not match its digest in the manifest")
		}
	}
	return files, nil
}

// Decode reads the values in one of the files, whether that is JSON Lines or a single document.
func Decode[T any](f Files, name string, records *[]T) error {
	data, listed := f.Data[name]
	if !listed {
		return Altered(filepath.Join(f.dir, manifestFile), "it does not list "+name)
	}
	for decoder := json.NewDecoder(bytes.NewReader(data)); decoder.More(); {
		var record T
		if err := decoder.Decode(&record); err != nil {
			return Altered(filepath.Join(f.dir, name), err.Error())
		}
		*records = append(*records, record)
	}
	return nil
}
