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

// The verdicts are those of pip 23.2, pip 24.2 and uv 0.13: a line is refused if all three refuse it.
func TestLinesOfARequirementsFile(t *testing.T) {
	refused := []string{
		"Python 3.8+", "python>=3.8", "a=1.0", "a=>1", "a^1.0", "a~1.0", "a~=1", "a>=1.0 <2", "a>=1 (optional)", "a, b",
		"a#c", `"a"`, "pip install a", "a; foo", "a ; python_version<3", "--no-deps", "--user", "-U", "---",
	}
	accepted := map[string]string{
		"a (>=1)": "", "a>=1,": "", "a>=1;": "", "a===foo": "", "a>=1.0.*": "", "a==1.0+cpu": "", "a==${V}": "",
		"a @ ./sub/pkg": "", `git+https://example.com/a.git ; os_name=="nt"`: "", "--use-feature fast-deps": "",
		`a>=1; python_version<"3" and (os_name=="nt" or extra == "x")`: "", "-r https://example.com/r.txt": "",
		"a --pre":                     "a",
		"a --no-binary :all:":         "a",
		"--pre a":                     "--pre",
		"--only-binary=:all:":         "--only-binary :all:",
		"--index https://example.com": "--index-url https://example.com",
		"sub/pkg":                     "./sub/pkg",
		"-e sub/pkg":                  "-e ./sub/pkg",
		"- a":                         "not:- a=",
	}
	for _, line := range refused {
		accepted[line] = "fault:" + line
	}
	for line, want := range accepted {
		if want == "" {
			want = line
		}
		s := skilltest.Load(t, "", "requirements.txt", line, "sub/pkg/setup.py", "")
		if got := strings.TrimPrefix(summary(declared(s)), "requirements.txt | "); got != want {
			t.Errorf("%s: got %s", line, got)
		}
	}
}

func TestEntriesOfAProject(t *testing.T) {
	const poetry = "[tool.poetry.dependencies]\na = "
	const uv = "[project]\ndependencies = ['A[x]>=1']\n[tool.uv.sources]\na = "
	for text, want := range map[string]string{
		poetry + "'^0.0.3'":             "a>=0.0.3,<0.0.4",
		poetry + "'^0.0'":               "a>=0.0,<0.1",
		poetry + "'~1.2.3'":             "a>=1.2.3,<1.3",
		poetry + "'~1'":                 "a>=1,<2",
		poetry + "'1.2.*'":              "a>=1.2,<1.3",
		poetry + "'1.2'":                "a==1.2",
		poetry + "'>= 1.2 < 2, != 1.5'": "a>=1.2,<2,!=1.5",
		poetry + "'^10.0 || ^9.1'":      "a>=9.1,<11",
		poetry + "'1.0 | >=2'":          "a>=1.0",

		poetry + "{version = '*', optional = true}":                     "",
		poetry + "{version = '1', extras = ['x'], platform = 'darwin'}": `a[x]==1 ; sys_platform == "darwin"`,
		poetry + "{git = 'git@example.com:o/a.git', tag = 'v1'}":        "a @ git+ssh://git@example.com/o/a.git@v1",
		poetry + "{path = 'lib/a', develop = true}":                     "a @ file://SKILL/lib/a",
		poetry + "[{version = '1', python = '<3.9'}, " +
			"{version = '2', python = '^3.9', markers = 'os_name==\"nt\"'}]": "" +
			`a==1 ; python_version < "3.9" | ` +
			`a==2 ; (os_name=="nt") and (python_version >= "3.9" and python_version < "4")`,

		poetry + "'*'\n[tool.poetry.group.cli.dependencies]\nb = '1'\n[tool.poetry.group.dev.dependencies]\nc = '*'\n" +
			"[tool.poetry.group.pdf]\noptional = true\ndependencies = {d = '*'}": "a | b==1",

		uv + "{path = 'lib/a', editable = true}":                   "a[x] @ file://SKILL/lib/a",
		uv + "{workspace = true}":                                  "a[x] @ file://SKILL/lib/a",
		uv + "{git = 'https://example.com/a', subdirectory = 's'}": "a[x] @ git+https://example.com/a#subdirectory=s",
		uv + "[{path = 'lib/a', marker = 'os_name==\"nt\"'}]": "" +
			`a[x] @ file://SKILL/lib/a ; os_name=="nt" | A[x]>=1`,
		uv + "{index = 'i'}\n[[tool.uv.index]]\nname = 'i'\nurl = 'https://example.com'\nexplicit = true": "" +
			"A[x]>=1 | --extra-index-url https://example.com",
		"[project]\ndependencies = ['a 1', 'b']": "b | fault:a 1",
	} {
		s := skilltest.Load(t, "", "pyproject.toml", text, "lib/a/pyproject.toml", "[project]\nname = 'a'")
		_, got, _ := strings.Cut(strings.ReplaceAll(summary(declared(s)), s.Dir, "SKILL"), " | ")
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestAnyConstraintOfPoetrysBecomesOneThatUVTakes(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		soup := seeded.Soup("^", "~", "~=", ">=", "<", "!=", "=", " 1.2 ", " 0 ", " 3.* ", " 1.0b1 ", "||", ",", " * ")
		constraint := soup.Draw(t, "constraint")
		entry := entryText("a", nil, poetrySpec(constraint), "", pythonMarker(constraint))
		if problem := whyRefused(entry, true); problem != "" {
			t.Fatalf("%s: %s", entry, problem)
		}
	})
}

func TestBlocksThatUVRefuses(t *testing.T) {
	const good = "# /// script\n# dependencies = ['a']\n#\n# unknown = 1\n# ///\n"
	for text, want := range map[string]bool{
		good:                    false,
		good + "# more words\n": false,
		"# /// script\n# ///":   false,
		good + "\n" + good:      true,
		"\ufeff" + good:         true,

		strings.Replace(good, "script", "script ", 1):                      true,
		strings.Replace(good, "# ///\n", "# /// \n", 1):                    true,
		strings.Replace(good, "#\n", "\n", 1):                              true,
		strings.Replace(good, "# dep", "#dep", 1):                          true,
		strings.Replace(good, "['a']", "'a'", 1):                           true,
		strings.Replace(good, "'a'", "'./a'", 1):                           true,
		strings.Replace(good, "'a'", "'a==latest'", 1):                     true,
		strings.Replace(good, "unknown = 1", "requires-python = '3.9'", 1): true,
	} {
		block := readBlock(skilltest.Load(t, "", "a.py", text), "a.py")
		if got := len(block.refusals) > 0; got != want {
			t.Errorf("%q: refusals are %v", text, block.refusals)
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
