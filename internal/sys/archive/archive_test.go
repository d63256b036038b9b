package archive

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type file struct {
	name, text string
	mode       fs.FileMode
	// stated, if set, is the size that the archive gives in place of the real one.
	stated uint64
}

func link(name, target string) file {
	return file{name: name, text: target, mode: fs.ModeSymlink | 0o777}
}

// unpackFiles packs files, and unpacks them into the folder that it returns, which is alone in its parent.
func unpackFiles(t *testing.T, files ...file) (string, error) {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.name}
		if f.mode != 0 {
			header.SetMode(f.mode)
		}
		create := w.CreateHeader
		if f.stated != 0 {
			header.UncompressedSize64 = f.stated
			header.CompressedSize64 = uint64(len(f.text))
			create = w.CreateRaw
		}
		content, err := create(header)
		must(err)
		_, err = content.Write([]byte(f.text))
		must(err)
	}
	must(w.Close())
	path := filepath.Join(t.TempDir(), "a.zip")
	must(os.WriteFile(path, packed.Bytes(), 0o644))
	dir := filepath.Join(t.TempDir(), "out")
	must(os.Mkdir(dir, 0o755))
	return dir, Unpack(t.Context(), path, dir, Limit{Files: 5, Bytes: 100})
}

func TestUnpackKeepsModesAndLinks(t *testing.T) {
	dir, err := unpackFiles(t,
		file{name: "a/run.sh", mode: fs.ModeSetuid | 0o755},
		file{name: `a\plain.txt`},
		link("a/alias", "run.sh"),
		link("a/dangling", "gone"),
		file{name: "__MACOSX/a/._run.sh"},
		file{name: "a/.git/config"},
	)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]fs.FileMode{"a/run.sh": 0o755, "a/plain.txt": 0o644, "a/alias": 0o755} {
		if info, err := os.Stat(filepath.Join(dir, name)); err != nil || info.Mode() != want {
			t.Errorf("%s: got %v, %v; want mode %v", name, info, err, want)
		}
	}
	for _, name := range []string{"__MACOSX", "a/.git"} {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			t.Errorf("%s was unpacked", name)
		}
	}
}

func TestUnpackRefuses(t *testing.T) {
	large := strings.Repeat("x", 101)
	for name, test := range map[string]struct {
		files   []file
		isLimit bool
	}{
		"an entry above":         {files: []file{{name: "../x"}}},
		"a link above":           {files: []file{link("a", "../x")}},
		"a link through another": {files: []file{link("a/up", ".."), link("b", "a/up/..")}},
		"an entry twice":         {files: []file{{name: "a"}, {name: "a"}}},
		"an understated size":    {files: []file{{name: "a", text: large, stated: 1}}},
		"too many bytes":         {files: []file{{name: "a", text: large}}, isLimit: true},
		"too many folders":       {files: []file{{name: "a/b/c/d/e/f/g"}}, isLimit: true},
	} {
		t.Run(name, func(t *testing.T) {
			dir, err := unpackFiles(t, test.files...)
			if err == nil || errors.Is(err, ErrLimit) != test.isLimit {
				t.Errorf("got %v", err)
			}
			if beside, _ := os.ReadDir(filepath.Dir(dir)); len(beside) != 1 {
				t.Errorf("beside the folder: %v", beside)
			}
		})
	}
}
