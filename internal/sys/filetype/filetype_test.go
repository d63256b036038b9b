package filetype

import (
	"os"
	"path/filepath"
	"testing"

	"skill-publish-verify/contract"
)

func TestDescribeGoesByContent(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{"text.png": "hello", "image.txt": "\x89PNG\r\n\x1a\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for name, want := range map[string]contract.Artifact{
		"text.png":  {Exists: true, Type: "text/plain", Size: 5, TextHead: "hello"},
		"image.txt": {Exists: true, Type: "image/png", Size: 8},
		".":         {Exists: true, Type: Directory, Size: 13},
		"missing":   {},
	} {
		want.Path = filepath.Join(dir, name)
		if got := Describe(want.Path); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
