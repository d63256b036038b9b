package usage_test

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"skill-publish-verify/internal/skill/usage"
	"skill-publish-verify/internal/testutil/skilltest"
)

func TestHostText(t *testing.T) {
	const text = "Run ${CLAUDE_SKILL_DIR}/a $ARGUMENTS, not $CLAUDE_SKILL_DIRS, and ${CLAUDE_PLUGIN_ROOT}/b.\r\n" +
		"Keep ${CLAUDE_PLUGIN_DATA}/d.\r\n" +
		"State: !`git status`, but not A=!`this` or `!` and `that`.\r\n```!\r\ndate\r\n```\r\n"
	s := skilltest.Load(t, text, "references/a.md", "{baseDir}/c", "a.sh", "$CLAUDE_SKILL_DIR")
	want := usage.Host{
		Placeholders: map[string]string{"${CLAUDE_SKILL_DIR}": s.Dir, "{baseDir}": s.Dir},
		Arguments:    true,
		LoadTime:     []string{"git status", "date"},
	}
	if diff := cmp.Diff(want, usage.HostText(s)); diff != "" {
		t.Errorf("by itself (-want +got):\n%s", diff)
	}

	s.PluginRoot = ".."
	want.Placeholders["${CLAUDE_PLUGIN_ROOT}"] = filepath.Dir(s.Dir)
	want.Placeholders["${CLAUDE_PLUGIN_DATA}"] = filepath.Join(s.Dir, "../../plugin_data")
	if diff := cmp.Diff(want, usage.HostText(s)); diff != "" {
		t.Errorf("in a plugin (-want +got):\n%s", diff)
	}
}
