package python

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/testutil/seeded"
	"skill-publish-verify/internal/testutil/skilltest"
)

func summary(m *manifest) string {
	parts := []string{m.source}
	for _, r := range m.requirements {
		parts = append(parts, r.Text)
	}
	for _, o := range m.others {
		parts = append(parts, "not:"+o.text+"="+o.program)
	}
	for _, f := range m.refusals {
		parts = append(parts, "fault:"+f.Entry)
	}
	return strings.Join(append(parts, m.options...), " | ")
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
		"dependencies: python>=3.10, Node.js 18+, a": "frontmatter | a | " +
			"not:python>=3.10=python3 | not:Node.js 18+=node",
		"dependencies: nothing needed":                    "frontmatter | not:nothing needed=",
		"dependencies: None":                              "frontmatter | not:None=",
		"dependencies: ['-e .', 'a --pre']":               "frontmatter | not:-e .= | not:a --pre=",
		"description: Use when: asked\ndependencies: [a]": "frontmatter | a",
		"dependencies:\n  - name: a\n    version: '>=1'":  "frontmatter | a>=1",
		"dependencies: []":                                "none",
	} {
		if got := summary(declared(skilltest.Load(t, "---\n"+front+"\n---\n"))); got != want {
			t.Errorf("%s\n got %s\nwant %s", front, got, want)
		}
	}
}

func TestManifestFiles(t *testing.T) {
	for _, c := range [][]string{
		{"requirements.txt | a | b >= 1 | docker | -e . | fault:--target /x | fault:-r gone.txt | --pre",
			"requirements.txt", "\ufeffa # why\r\nb >= 1 \\\n --hash=sha256:00\ndocker\n-e .\n--pre\n" +
				"--target /x\n-r gone.txt\n-r requirements.txt"},
		{"lib/requirements.txt | b", "a/b/requirements.txt", "a", "lib/requirements.txt", "b", "pyproject.toml", ""},
		{"pyproject.toml | a>=1",
			"tests/requirements.txt", "pytest", "pyproject.toml", "[project]\ndependencies = ['a>=1']"},
		{"pyproject.toml | a>=1.2,<2 | b>=0.3.1,<0.4 | c", "pyproject.toml",
			"[tool.poetry.dependencies]\npython = '^3.9'\na = '^1.2'\nb = {version = '^0.3.1'}\nc = '*'"},
		{"requirements.txt | b | wget==3 | a | fault:--only-binary | --no-index | --pre",
			"requirements.txt", "--no-index --pre\n--only-binary\n-r 'my list.txt'\nwget==3\na --config-settings x=y",
			"my list.txt", "b"},
		{"pyproject.toml | a",
			"pyproject.toml", "[tool.setuptools.dynamic]\ndependencies = {file = ['deps.txt']}", "deps.txt", "a"},
		{"pyproject.toml | fault:pyproject.toml", "pyproject.toml", "[project"},
	} {
		if diff := cmp.Diff(c[0], summary(declared(skilltest.Load(t, "", c[1:]...)))); diff != "" {
			t.Error(diff)
		}
	}
}

func TestNoEntryBecomesAnOption(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		value := seeded.Soup("a", "-", "--pre", " ", ",", "[", "]", ">=1", "^", "~", "\n", "\n  - ", ": ", `\`,
			"'", `"`, "@", ";", "./", ".whl", "{", "}").Draw(t, "value")
		front := skill.ParseFrontmatter("---\ndependencies: " + value + "\n---\n")
		for _, r := range readFrontmatter(front).requirements {
			isOption := func(word string) bool { return word[0] == '-' }
			if strings.ContainsAny(r.Text, "\r\n") || slices.ContainsFunc(strings.Fields(r.Text), isOption) {
				t.Fatalf("%q would be installed", r.Text)
			}
		}
	})
}
