package source

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
)

func FuzzArchive(f *testing.F) {
	for _, mode := range []fs.FileMode{0o755, fs.ModeSymlink} {
		var packed bytes.Buffer
		archive := zip.NewWriter(&packed)
		w, _ := archive.CreateHeader(&zip.FileHeader{Name: "SKILL.md"})
		_, _ = w.Write([]byte("---\nname: a\n---\n"))
		header := &zip.FileHeader{Name: "b/c"}
		header.SetMode(mode)
		w, _ = archive.CreateHeader(header)
		_, _ = w.Write([]byte("../SKILL.md"))
		_ = archive.Close()
		f.Add(packed.Bytes())
	}
	f.Fuzz(func(t *testing.T, packed []byte) {
		root, _ := disk.Real(t.TempDir())
		file := filepath.Join(root, "a.zip")
		if err := os.WriteFile(file, packed, 0o600); err != nil {
			t.Fatal(err)
		}
		ctx, end := Scope(t.Context(), func() (string, error) { return root, nil })
		s, err := Open(ctx, file)
		if err == nil && !disk.Within(root, s.Dir) {
			t.Errorf("it was unpacked to %s", s.Dir)
		}
		expected := []contract.Code{contract.CodeInput, contract.CodeLimit}
		if err != nil && !slices.Contains(expected, contract.AsError(err).Code) {
			t.Errorf("the error is not put down to the archive: %v", err)
		}
		end()
		if left, _ := os.ReadDir(root); len(left) != 1 {
			t.Errorf("left behind: %v", left)
		}
	})
}
