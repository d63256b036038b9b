package agentconfig

import (
	"slices"
	"testing"
)

func TestScriptsOfAHook(t *testing.T) {
	for line, want := range map[string][]string{
		`"$CLAUDE_PROJECT_DIR"/a.sh`:          {"a.sh"},
		`python3 a.py && ./b.sh`:              {"a.py", "b.sh"},
		`cd tools && ./a.sh`:                  {"a.sh", "tools/a.sh"},
		`cd /opt && ./a.sh`:                   nil,
		`cd /opt && $CLAUDE_PROJECT_DIR/a.sh`: {"a.sh"},
		`prettier --write .`:                  nil,
		`python3 -m a.b`:                      nil,
		`node_modules/.bin/eslint`:            nil,
		`../a.sh`:                             nil,
	} {
		var got []string
		for _, script := range scriptsOf("Stop", line) {
			got = append(got, script.paths...)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
