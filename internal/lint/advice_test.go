package lint_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lint"
)

// edit changes a file of a skill, which need not exist.
type edit func(file string, change func(text string) string)

// phrases are what the fixes for packages are made of, each with what a maintainer would do on reading it.
var phrases = map[string]func(edit edit, m []string){
	"Create (requirements.txt) beside SKILL.md with the line `(.+?)`": func(edit edit, m []string) {
		edit(m[1], appending(m[2]))
	},
	"Add the line `([^`]+)` (?:to|under \\S+ in) ([\\w/.]+\\w)": func(edit edit, m []string) {
		edit(m[2], appending(m[1]))
	},
	"Add `([^`]+)` to `dependencies` (?:in the `# /// script` block of|under \\S+ in) ([\\w/.]+\\w)": func(
		edit edit, m []string,
	) {
		edit(m[2], replacing("dependencies = [", "dependencies = ["+m[1]+", "))
	},
	"Add `([^`]+)` to `dependencies` in the frontmatter": func(edit edit, m []string) {
		edit("SKILL.md", replacing("dependencies: [", "dependencies: ["+m[1]+", "))
	},
	"in a block at the top of (\\S+), after any #! line: `(.+?)`, `(.+?)`, `(.+?)`": func(edit edit, m []string) {
		edit(m[1], func(text string) string { return strings.Join(m[2:], "\n") + "\n" + text })
	},
	"In (\\S+), start \\S+ with `(.+?)` in place of `(.+?)`": func(edit edit, m []string) {
		edit(m[1], replacing(m[3], m[2]))
	},
	"In (\\S+), add `(.+?)` to each `uv run`": func(edit edit, m []string) {
		edit(m[1], replacing("uv run", "uv run "+m[2]))
	},
	"Run `npm install --prefix . (\\S+)` in the skill's folder": func(edit edit, m []string) {
		edit("package.json", appending(`{"dependencies": {"`+m[1]+`": "1"}}`))
	},
	"Run `npm install (\\S+)` in [^`]+?, which adds it to (\\S*package.json)": func(edit edit, m []string) {
		edit(m[2], replacing(`"dependencies": {`, `"dependencies": {"`+m[1]+`": "1", `))
	},
	"[Ss]ay in SKILL.md to run `(.+?)`": func(edit edit, m []string) {
		edit("SKILL.md", appending("\nFirst run `"+m[1]+"`."))
	},
}

func appending(line string) func(string) string {
	return func(text string) string { return text + line + "\n" }
}

func replacing(old, with string) func(string) string {
	return func(text string) string { return strings.ReplaceAll(text, old, with) }
}

// Each skill has one fault. The fix of its first finding must leave it with none.
func TestAFixForAPackageLeavesNoFinding(t *testing.T) {
	const (
		yaml      = "import yaml\n"
		both      = "import yaml, tqdm\n"
		withYAML  = "# /// script\n# dependencies = ['pyyaml']\n# ///\n"
		withTqdm  = "# /// script\n# dependencies = ['tqdm']\n# ///\n"
		project   = "[project]\nname = 'demo'\nversion = '1'\ndependencies = ['tqdm']\n"
		poetry    = "[tool.poetry.dependencies]\ntqdm = '*'\n"
		sharp     = "require('sharp')\n"
		withChalk = `{"dependencies": {"chalk": "5"}}`
	)
	skills := map[string][]string{
		"no-manifest":         {"`python3 a.py`", "a.py", yaml},
		"requirements":        {"`python3 a.py`", "a.py", both, "requirements.txt", "tqdm\n"},
		"nested-requirements": {"`python3 s/a.py`", "s/a.py", yaml, "s/requirements.txt", ""},
		"frontmatter":         {"---\nname: demo\ndescription: x\ndependencies: [tqdm]\n---\n`a.py`", "a.py", both},
		"settings-only":       {"`python3 a.py`", "a.py", yaml, "pyproject.toml", "[tool.ruff]\n"},
		"project":             {"`python3 a.py`", "a.py", both, "pyproject.toml", project},
		"poetry":              {"`python3 a.py`", "a.py", both, "pyproject.toml", poetry},
		"unread-block":        {"`python3 a.py`", "a.py", withYAML + yaml},
		"partial-block":       {"`pip install tqdm`, `python3 a.py`", "a.py", withYAML + both},
		"uv-block":            {"`uv run a.py`", "a.py", withTqdm + "import b\n", "b.py", both},
		"uv-project":          {"`uv run a.py`", "a.py", both, "pyproject.toml", project},
		"uv-alone":            {"`uv run a.py`", "a.py", yaml},
		"uv-python":           {"`uv run python a.py`", "a.py", yaml},
		"uv-and-a-venv":       {"`uv pip install tqdm`, `uv run a.py`", "a.py", both},
		"two-supplies":        {"`uv run a.py`, `python3 b.py`", "a.py", withTqdm + yaml, "b.py", yaml},
		"node":                {"`node a.js`", "a.js", sharp},
		"node-nested":         {"`node s/a.js`", "s/a.js", sharp, "s/package.json", withChalk},
		"only-undocumented":   {"", "s/package.json", withChalk},
	}
	root := t.TempDir()
	for name, parts := range skills {
		var s testSkill
		for pair := range slices.Chunk(append([]string{"SKILL.md"}, parts...), 2) {
			if err := s.add(testFile{name: pair[0], text: pair[1]}); err != nil {
				t.Fatal(err)
			}
		}
		s.write(t, filepath.Join(root, name, "demo"))
	}
	fixes := map[string]string{}
	for _, linted := range lintAll(t, root) {
		if len(linted.Findings) == 0 {
			t.Fatalf("%s has no finding", linted.Path)
		}
		fixes[linted.Path] = linted.Findings[0].Fix
		applyFix(t, linted.Path, linted.Findings[0].Fix)
	}
	for _, linted := range lintAll(t, root) {
		if len(linted.Findings) > 0 {
			t.Errorf("%s, after %q:\n%+v", linted.Path, fixes[linted.Path], linted.Findings)
		}
	}
}

func lintAll(t *testing.T, root string) []contract.LintedSkill {
	t.Helper()
	result, err := lint.Run(t.Context(), []string{root}, lint.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result.Skills
}

func applyFix(t *testing.T, dir, fix string) {
	t.Helper()
	editFile := func(file string, change func(string) string) {
		text, _ := os.ReadFile(filepath.Join(dir, file))
		if err := os.WriteFile(filepath.Join(dir, file), []byte(change(string(text))), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for phrase, follow := range phrases {
		for _, match := range regexp.MustCompile(phrase).FindAllStringSubmatch(fix, -1) {
			follow(editFile, match)
		}
	}
}
