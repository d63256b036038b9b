package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestClaudeGetsACommandOnlyForASkillThatUsersCanInvoke(t *testing.T) {
	for line, isCommand := range map[string]bool{
		"":                        true,
		"user-invocable: True":    true,
		"user-invocable: false":   false,
		`user-invocable: "false"`: false,
		"user-invocable:":         false,
	} {
		dir := t.TempDir()
		must(t, os.Mkdir(filepath.Join(dir, "demo"), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, "demo/SKILL.md"), []byte("---\nname: demo\n"+line+"\n---\n"), 0o644))
		got := claudeInvocation(dir, "demo")
		if (got == "/demo ") != isCommand || !strings.Contains(got, "demo") {
			t.Errorf("%s: got %q", line, got)
		}
	}
}
