package cli

import (
	"maps"
	"slices"
	"strings"

	"skill-publish-verify/internal/agent"
)

// cursor follows Cursor's documentation. Its CLI cannot be pointed at another
// model service, so unlike the other presets this one has not been run.
var cursor = &preset{
	name:      "cursor",
	program:   "cursor-agent",
	skillsDir: agent.DefaultSkillsDir,
	install:   "see cursor.com/cli",
	login:     "run `cursor-agent login`, or set CURSOR_API_KEY",
	vars:      []string{"CURSOR_API_KEY"},
	configure: configureCursor,
	readEvent: readCursor,
}

func configureCursor(l *launch) error {
	if l.Effort != "" {
		return agent.Failf(agent.Refused, "cursor has no setting for --reasoning-effort; start again without it")
	}
	l.add("-p", "--output-format", "stream-json", "--trust", "--workspace", l.Workspace)
	l.option("--model", l.Model)
	if l.ReadOnly {
		l.add("--mode", "ask")
	} else {
		l.add("--force")
	}
	if l.Invoke {
		l.Task = l.WithSkillInPrompt()
	}
	stored := userPath("XDG_CONFIG_HOME", "~/.config", "cursor", "auth.json")
	if err := l.link(".config/cursor/auth.json", stored); err != nil {
		return err
	}
	return l.linkKeychain()
}

func readCursor(t *trace, line []byte) {
	var e struct {
		Type, Subtype, Result string
		IsError               bool                                `json:"is_error"`
		Call                  map[string]struct{ Args toolInput } `json:"tool_call"`
		Usage                 struct{ InputTokens, OutputTokens int64 }
	}
	if decodeLoosely(line, &e) != nil {
		return
	}
	switch {
	case e.Type == "tool_call" && e.Subtype == "started":
		for _, name := range slices.Sorted(maps.Keys(e.Call)) {
			if tool, ok := strings.CutSuffix(name, "ToolCall"); ok {
				t.addCall("", tool, e.Call[name].Args)
			}
		}
	case e.Type == "result":
		t.Text = e.Result
		t.Usage.InputTokens = e.Usage.InputTokens
		t.Usage.OutputTokens = e.Usage.OutputTokens
		t.finished = true
		if e.IsError {
			t.problem = &problem{message: e.Result}
		}
	}
}
