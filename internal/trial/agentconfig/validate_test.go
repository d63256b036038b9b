package agentconfig

import (
	"fmt"
	"strings"
	"testing"
)

func TestValidate(t *testing.T) {
	const settings = ".claude/settings.json"
	hook := func(command string) string {
		return `{"hooks": {"Stop": [{"hooks": [{"command": "` + command + `"}]}]}}`
	}
	for _, c := range []struct{ name, text, want string }{
		{"CLAUDE.md", " \n", "warning: the file has no text"},
		{"CLAUDE.md", "---\nnot frontmatter", ""},
		{".claude/rules/.gitkeep", "", ""},
		{".claude/rules/a.md", "---\nglobs: *.ts\n", "error: no second --- line"},
		{".cursor/rules/a.mdc", "---\nglobs: *.ts\n---\n", ""},
		{".claude/agents/a.md", "Review.", "warning: it has no frontmatter"},
		{".claude/skills/a.md", "Deploy.", "warning: a skill is a folder"},
		{".claude/skills/README.md", "Ours.", ""},
		{".claude/hooks/a.sh", "#!/bin/sh\r\n", "error: the script has Windows line ends"},
		{".codex/config.toml", "a =", "error: it is not valid TOML"},
		{settings, `{"a": 1,}`, "error: line 1, column 9: not valid JSON"},
		{settings, `[]`, "error: the top level must be an object"},
		{settings, `{"hooks": []}`, "error: hooks must look like"},
		{settings, hook(".claude/gone.sh"), "error: the Stop hook runs .claude/gone.sh, which does not exist"},
		{settings, hook("dist/gone.sh"), "warning: the Stop hook runs dist/gone.sh, which does not exist"},
		{settings, hook("./plain.sh"), "error: the Stop hook runs this script, which is not executable"},
		{settings, hook("sh plain.sh"), ""},
	} {
		set := loadProjects(t, map[string]string{c.name: c.text, "plain.sh": "true"})[0]
		findings, err := set.Validate(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, f := range findings {
			got = append(got, fmt.Sprintf("%s: %s", f.Severity, f.Message))
		}
		ok := len(got) == 0
		if c.want != "" {
			ok = len(got) == 1 && strings.HasPrefix(got[0], c.want)
		}
		if !ok {
			t.Errorf("%s with %q: got %q, want %q", c.name, c.text, got, c.want)
		}
	}
}
