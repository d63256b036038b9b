package agent

import (
	"errors"
	"maps"
	"slices"
	"strings"
)

// cursor follows Cursor's documentation. Its CLI cannot be pointed at another
// model service, so unlike the other presets this one has not been run.
func cursor() *preset {
	return &preset{
		name: "cursor", program: "cursor-agent", skillsDir: defaultSkillsDir,
		install:   "see cursor.com/cli",
		login:     "run `cursor-agent login`, or set CURSOR_API_KEY",
		vars:      []string{"CURSOR_API_KEY"},
		configure: configureCursor, read: readCursor,
	}
}

func configureCursor(l *launch) error {
	if l.effort != "" {
		return fail(refused, "cursor has no setting for --reasoning-effort; start again without it")
	}
	l.add("-p", "--output-format", "stream-json", "--trust", "--workspace", l.Workspace)
	if l.option("--model", l.model); l.ReadOnly {
		l.add("--mode", "ask")
	} else {
		l.add("--force")
	}
	if l.Invoke {
		l.Prompt = invocation(l.Skill) + l.Prompt
	}
	return errors.Join(
		l.link(".config/cursor/auth.json", userPath("XDG_CONFIG_HOME", "~/.config", "cursor", "auth.json")),
		l.linkKeychain())
}

func readCursor(t *trace, line []byte) {
	var e struct {
		Type, Subtype, Result string
		IsError               bool                                `json:"is_error"`
		Call                  map[string]struct{ Args toolInput } `json:"tool_call"`
		Usage                 struct{ InputTokens, OutputTokens int64 }
	}
	if !decodeEvent(line, &e) {
		return
	}
	switch {
	case e.Type == "tool_call" && e.Subtype == "started":
		for _, name := range slices.Sorted(maps.Keys(e.Call)) {
			if tool, ok := strings.CutSuffix(name, "ToolCall"); ok {
				t.call("", tool, e.Call[name].Args, false)
			}
		}
	case e.Type == "result":
		t.Text, t.Usage.InputTokens, t.Usage.OutputTokens, t.finished = e.Result, e.Usage.InputTokens, e.Usage.OutputTokens, true
		if e.IsError {
			t.problem = &problem{message: e.Result}
		}
	}
}
