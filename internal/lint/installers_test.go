package lint_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"skill-publish-verify/internal/lint"
)

// The verdicts are those of pip 26, uv 0.13, Poetry 2.5 and npm 11.
func TestManifestIsJudgedByItsDocumentedInstaller(t *testing.T) {
	const (
		uvRun      = "uv run a.py"
		pipFile    = "pip install -r requirements.txt"
		pipProject = "pip install -e ."
		poetry     = "poetry install"

		requirements = "requirements.txt"
		pyproject    = "pyproject.toml"
		packageJSON  = "package.json"

		project = "[project]\nname = 'd'\nversion = '1'\n"
		table   = "[tool.poetry.dependencies]\na = "
		link    = `{"dependencies": {"b": "link:./b"}}`

		refused    = "error install_failed"
		avoidable  = "warning install_failed"
		undeclared = "error undeclared_import"
	)
	utf16 := func(text string) string { return "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00" }
	extra := project + "[project.optional-dependencies]\nx = ['pyyaml']\nall = ['d[x]']\n"
	group := project + "[dependency-groups]\nx = ['pyyaml']\n"
	cases := []struct{ commands, file, text, want string }{
		{uvRun, pyproject, project, ""},
		{uvRun, pyproject, "[project]\nname = 'd'", refused},
		{uvRun, pyproject, "[project]\nversion = '1'", refused},
		{uvRun, pyproject, "[project]\nname = 'My Skill'\nversion = '1'", refused},
		{uvRun, pyproject, "[project]\nname = 'd'\nversion = 1", refused},
		{uvRun, pyproject, "[project]\nname = 'd'\ndynamic = ['version']", ""},
		{uvRun, pyproject, project + "requires-python = '^3.9'", refused},
		{uvRun, pyproject, project + "dependencies = ['a>=1.*']", ""},
		{uvRun, pyproject, utf16(project), refused},
		{uvRun, pyproject, "\ufeff" + project, ""},
		{"uv run --no-project a.py", pyproject, "[project]\nname = 'd'", ""},
		{"python3 a.py", pyproject, "[project]\nname = 'd'", ""},
		{pipProject, pyproject, "\ufeff" + project, refused},
		{pipProject + "\n" + uvRun, pyproject, "\ufeff" + project, avoidable},

		{pipFile, requirements, "# caf\xe9\na", refused},
		{pipFile, requirements, "# coding: latin-1\n# caf\xe9\na", ""},
		{pipFile, requirements, utf16("a==1.0rc1.post2\nb==1.*\nc===d"), ""},
		{pipFile, requirements, "a==latest", refused},
		{pipFile, requirements, "a>=1.*", avoidable},
		{"uv " + pipFile, requirements, "a>=1.*", refused},

		{poetry, pyproject, table + "'latest'", refused},
		{poetry, pyproject, table + "'1.x'", refused},
		{poetry, pyproject, table + "''", refused},
		{poetry, pyproject, table + "1.0", refused},
		{poetry, pyproject, table + "{ver = '1'}", refused},
		{poetry, pyproject, table + "[{version = '^ 1.0 || >=2.*,<3', python = '<3.9'}, {version = 'v1.0.0-beta'}]", ""},

		{"npm install", packageJSON, link, refused},
		{"npm install", packageJSON, `{"workspaces": ["b"], "dependencies": {"b": "workspace:./b"}}`, ""},
		{"pnpm install", packageJSON, link, ""},
		{"npm install", packageJSON, utf16("{}"), refused},
		{"npm install", packageJSON, "\ufeff{}", ""},

		{"uv run yaml_user.py", pyproject, extra, undeclared},
		{"uv run --extra x yaml_user.py", pyproject, extra, ""},
		{"uv run --extra=all yaml_user.py", pyproject, extra, ""},
		{"uv sync --all-extras\nuv run yaml_user.py", pyproject, extra, ""},
		{"uv run yaml_user.py", pyproject, group, undeclared},
		{"uv run --group x yaml_user.py", pyproject, group, ""},
		{"uv run yaml_user.py", pyproject, group + "dev = [{include-group = 'x'}]", ""},
	}
	root := t.TempDir()
	for i, c := range cases {
		files := map[string]string{
			"SKILL.md": "---\nname: demo\ndescription: x\n---\n```sh\n" + c.commands + "\n```\n",
			"a.py":     "",
			"a.js":     "",
			c.file:     c.text,
		}
		if strings.Contains(c.commands, "yaml_user.py") {
			files["yaml_user.py"] = "import yaml\n"
		}
		dir := filepath.Join(root, fmt.Sprintf("%02d", i), "demo")
		if err := os.MkdirAll(dir, 0o755); err != nil {
			t.Fatal(err)
		}
		for name, text := range files {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
	result, err := lint.Run(t.Context(), []string{root}, lint.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range cases {
		var got []string
		for _, f := range result.Skills[i].Findings {
			got = append(got, fmt.Sprintf("%s %s", f.Severity, f.Kind))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%q with %q: got %q, want %q", c.commands, c.text, got, c.want)
		}
	}
}
