package self

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func digestOfContent(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "program")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return programDigest(path)
}

func TestProgramsThatDifferHaveDifferentDigests(t *testing.T) {
	code := strings.Repeat("x", 100_000)
	seen := map[string]string{}
	for name, content := range map[string]string{
		"one build ID":            buildIDMarks[0] + "a" + code,
		"another":                 buildIDMarks[0] + "b" + code,
		"the same, and more":      buildIDMarks[0] + "b" + code + "more",
		"none":                    code + "a",
		"none, and a late change": code + "b",
	} {
		sum := digestOfContent(t, content)
		if sum == "" || seen[sum] != "" || sum != digestOfContent(t, content) {
			t.Errorf("%q has the digest %q, which was seen for %q", name, sum, seen[sum])
		}
		seen[sum] = name
	}
}

func TestTheLinkersBuildIDIsFound(t *testing.T) {
	program, err := os.ReadFile(Path())
	if err != nil {
		t.Fatal(err)
	}
	clear(program[len(program)/2:])
	if digestOfContent(t, string(program)) != programDigest(Path()) {
		t.Error("the whole program was read")
	}
}

func TestGitHubName(t *testing.T) {
	for address, want := range map[string]string{
		"https://github.com/acme/tool.git": "acme/tool",
		"git@github.com:acme/my.tool.git":  "acme/my.tool",
		"github.com/acme/tool/v2":          "acme/tool",
		"https://notgithub.com/acme/tool":  "",
		"skill-publish-verify":             "",
	} {
		if got := gitHubName(address); got != want {
			t.Errorf("%s: %q, want %q", address, got, want)
		}
	}
}
