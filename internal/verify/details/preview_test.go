package details

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/filetype"
	"skill-publish-verify/internal/sys/secret"
)

func TestPreviewsAreRedactedAndFollowNoLink(t *testing.T) {
	const key = "stored-token-1"
	dir := t.TempDir()
	for name, text := range map[string]string{
		"a.txt":  "the key is " + key,
		"b.html": "<html><body>" + key + "</body></html>",
		"c.svg":  `<svg xmlns="http://www.w3.org/2000/svg"><text>` + key + "</text></svg>",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink("a.txt", filepath.Join(dir, "link")); err != nil {
		t.Fatal(err)
	}
	var keys secret.Keyring
	keys.Learn(key)
	got := previews(filepath.Dir(dir), []contract.Artifact{filetype.Describe(dir)}, keys.Redactor())
	if len(got) != 4 {
		t.Fatalf("want the directory and its three files, got %+v", got)
	}
	for _, shown := range []string{got[1].Text, got[2].Page, string(got[3].Image)} {
		if strings.Contains(shown, key) || !strings.Contains(shown, secret.Hidden) {
			t.Errorf("a preview has %q", shown)
		}
	}
}
