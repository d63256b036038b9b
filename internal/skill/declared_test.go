package skill

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"skill-publish-verify/internal/testutil/seeded"
)

// load makes a skill of SKILL.md's text and further names and contents.
func load(t *testing.T, text string, files ...string) *Skill {
	t.Helper()
	dir := t.TempDir()
	for pair := range slices.Chunk(append(files, FileName, text), 2) {
		path := filepath.Join(dir, pair[0])
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(pair[1]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	tree, err := List(t.Context(), dir, NewIgnored(dir))
	if err != nil {
		t.Fatal(err)
	}
	s, err := Load(dir, tree)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func summary(m Manifest) string {
	parts := []string{m.Source}
	for _, r := range m.Requirements {
		parts = append(parts, r.Text)
	}
	for _, o := range m.Others {
		parts = append(parts, "not:"+o.Text+"="+o.Program)
	}
	for _, f := range m.Faults {
		parts = append(parts, "fault:"+f.Subject)
	}
	return strings.Join(append(parts, m.Options...), " | ")
}

func TestFrontmatterDependencies(t *testing.T) {
	for front, want := range map[string]string{
		"dependencies:\n  - a\n  - b>=1":                      "frontmatter | a | b>=1",
		"dependencies: [a, 'b>=1']":                           "frontmatter | a | b>=1",
		"Dependencies: a>=1,<2, b[x,y]":                       "frontmatter | a>=1,<2 | b[x,y]",
		"dependencies: [a[x], b @ git+https://example.com/b]": "frontmatter | a[x] | b @ git+https://example.com/b",
		"dependencies: |\n  a\n  b":                           "frontmatter | a | b",
		"dependencies: {a: '>=1', b: 2.0}":                    "frontmatter | a>=1 | b==2.0",
		"dependencies:\n  python: [a]\n  system: [jq]":        "frontmatter | a | not:jq=jq",
		"dependencies: python>=3.10, Node.js 18+, a":          "frontmatter | a | not:python>=3.10=python3 | not:Node.js 18+=node",
		"dependencies: nothing needed":                        "frontmatter | not:nothing needed=",
		"dependencies: None":                                  "frontmatter | not:None=",
		"dependencies: ['-e .', 'a --pre']":                   "frontmatter | not:-e .= | not:a --pre=",
		"description: Use when: asked\ndependencies: [a]":     "frontmatter | a",
		"dependencies:\n  - name: a\n    version: '>=1'":      "frontmatter | a>=1",
		"dependencies: []":                                    "none",
	} {
		if got := summary(load(t, "---\n"+front+"\n---\n").Declared()); got != want {
			t.Errorf("%s\n got %s\nwant %s", front, got, want)
		}
	}
}

func TestManifestFiles(t *testing.T) {
	for _, c := range [][]string{
		{"requirements.txt | a | b >= 1 | docker | -e . | not:--target /x= | fault:-r gone.txt | --pre",
			"requirements.txt", "\ufeffa # why\r\nb >= 1 \\\n --hash=sha256:00\ndocker\n-e .\n--pre\n--target /x\n-r gone.txt\n-r requirements.txt"},
		{"lib/requirements.txt | b", "a/b/requirements.txt", "a", "lib/requirements.txt", "b", "pyproject.toml", ""},
		{"pyproject.toml | a>=1", "tests/requirements.txt", "pytest", "pyproject.toml", "[project]\ndependencies = ['a>=1']"},
		{"pyproject.toml | a>=1.2,<2 | b>=0.3.1,<0.4 | c", "pyproject.toml", "[tool.poetry.dependencies]\npython = '^3.9'\na = '^1.2'\nb = {version = '^0.3.1'}\nc = '*'"},
		{"requirements.txt | b | wget==3 | a | not:--only-binary= | --no-index | --pre", "requirements.txt", "--no-index --pre\n--only-binary\n-r 'my list.txt'\nwget==3\na --config-settings x=y", "my list.txt", "b"},
		{"pyproject.toml | a", "pyproject.toml", "[tool.setuptools.dynamic]\ndependencies = {file = ['deps.txt']}", "deps.txt", "a"},
		{"pyproject.toml | fault:pyproject.toml", "pyproject.toml", "[project"},
	} {
		if diff := cmp.Diff(c[0], summary(load(t, "", c[1:]...).Declared())); diff != "" {
			t.Error(diff)
		}
	}
}

func TestNoEntryBecomesAnOption(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		value := seeded.Soup("a", "-", "--pre", " ", ",", "[", "]", ">=1", "^", "~", "\n", "\n  - ", ": ", `\`, "'", `"`, "@", ";", "./", ".whl", "{", "}").Draw(t, "value")
		s := Skill{Front: parseFrontmatter("---\ndependencies: " + value + "\n---\n")}
		for _, r := range s.frontmatterManifest().Requirements {
			if strings.ContainsAny(r.Text, "\r\n") || slices.ContainsFunc(strings.Fields(r.Text), func(word string) bool { return word[0] == '-' }) {
				t.Fatalf("%q would be installed", r.Text)
			}
		}
	})
}
