package digest

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// Digests name stored work, so the text that each is taken of must not change.
func TestDigestsAreStable(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"run", "skipped"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("content"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink("run", filepath.Join(dir, "link")); err != nil {
		t.Fatal(err)
	}
	sum := func(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
	content := sum("content")

	if got := Of("a", 1); got != sum(`["a",1]`) {
		t.Errorf("Of: %s", got)
	}
	if got, err := File(filepath.Join(dir, "run")); got != content {
		t.Errorf("File: %s, %v", got, err)
	}
	want := fmt.Sprintf("\"run\" ---------- true %q\n\"link\" L--------- true \"run\"\n", content)
	if got, err := Files(dir, []string{"run", "link"}); got != sum(want) {
		t.Errorf("Files: %s, %v", got, err)
	}
	skip := func(path string) bool { return filepath.Base(path) == "skipped" }
	want = fmt.Sprintf("\"\" \n\"/link\" %strue\n\"/run\" %[1]strue\n", content)
	if got, err := Tree(dir, skip); got != sum(want) {
		t.Errorf("Tree: %s, %v", got, err)
	}
}

func TestMissingFileIsAnError(t *testing.T) {
	if _, err := Files(t.TempDir(), []string{"missing"}); !os.IsNotExist(err) {
		t.Errorf("got %v", err)
	}
}
