package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
)

func claude() *preset {
	p := &preset{
		name: "claude", program: "claude", skillsDir: ".claude/skills", priced: true,
		install: "npm install -g @anthropic-ai/claude-code",
		login:   "log in with `claude`, or set ANTHROPIC_API_KEY or CLAUDE_CODE_OAUTH_TOKEN",
		vars: []string{
			"ANTHROPIC_*", "CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CODE_USE_*", "CLAUDE_CODE_SKIP_*_AUTH", "CLAUDE_CODE_CLIENT_*",
			"AWS_*", "CLOUD_ML_REGION", "GOOGLE_APPLICATION_CREDENTIALS",
		},
		read: readClaude,
	}
	p.configure = func(l *launch) error { return errors.Join(claudeLogin(p, l), configureClaude(l)) }
	return p
}

func claudeLogin(p *preset, l *launch) error {
	var settings struct {
		Env map[string]string `json:"env"`
	}
	var account struct {
		Key string `json:"primaryApiKey"`
	}
	err := errors.Join(
		readSettings(userPath("CLAUDE_CONFIG_DIR", "~/.claude", "settings.json"), &settings),
		readSettings(userPath("CLAUDE_CONFIG_DIR", "~", ".claude.json"), &account),
		l.link(".claude/.credentials.json", userPath("CLAUDE_CONFIG_DIR", "~/.claude", ".credentials.json")),
		l.linkKeychain())
	for name, value := range settings.Env {
		if p.takes(name) && l.get(name) == "" {
			l.set(name, value)
		}
	}
	if account.Key != "" {
		err = errors.Join(err, l.writeJSON(".claude.json", account))
	}
	return err
}

func configureClaude(l *launch) error {
	l.set("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
	l.set("CLAUDE_CODE_DISABLE_BUNDLED_SKILLS", "1")
	l.set("CLAUDE_CODE_MAX_RETRIES", "2") // by default it retries even a 401 for three minutes
	l.set("BASH_DEFAULT_TIMEOUT_MS", "600000")

	// It reads the CLAUDE.md of every parent directory, repository or not.
	var settings struct {
		Excludes []string `json:"claudeMdExcludes"`
	}
	for dir := l.Workspace; dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		for _, name := range []string{"CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude/**"} {
			settings.Excludes = append(settings.Excludes, filepath.Join(globEscaper.Replace(dir), name))
		}
	}
	// A skill's allowed-tools can add to --allowedTools, but not to --tools.
	tools := "Bash,Read,Write,Edit,Glob,Grep,Skill"
	if l.ReadOnly {
		tools = "Read,Glob,Grep,Skill"
	}
	l.add("-p", "--output-format", "stream-json", "--verbose", "--no-session-persistence", "--setting-sources", "project",
		"--settings", l.path("settings.json"), "--strict-mcp-config", "--permission-mode", "acceptEdits", "--tools", tools, "--allowedTools", tools)
	l.option("--model", l.model)
	l.option("--effort", l.effort)
	if l.budget > 0 {
		l.add("--max-budget-usd", strconv.FormatFloat(l.budget, 'f', -1, 64))
	}
	if l.Invoke {
		l.Prompt = "/" + l.Skill + " " + l.Prompt
	}
	return l.writeJSON("settings.json", settings)
}

var globEscaper = strings.NewReplacer("*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`, "(", `\(`, ")", `\)`)

func readClaude(t *trace, line []byte) {
	var e struct {
		Type, Subtype string
		Message       struct {
			Content []struct {
				Type, ID, Name, Content string
				Input                   toolInput
				Of                      string `json:"tool_use_id"`
				IsError                 bool   `json:"is_error"`
			}
		}
		Result  string
		Errors  []json.RawMessage
		IsError bool    `json:"is_error"`
		Status  int     `json:"api_error_status"`
		Cost    float64 `json:"total_cost_usd"`
		Usage   struct {
			Input   int64 `json:"input_tokens"`
			Written int64 `json:"cache_creation_input_tokens"`
			Cached  int64 `json:"cache_read_input_tokens"`
			Output  int64 `json:"output_tokens"`
		}
	}
	if !decodeEvent(line, &e) {
		return
	}
	switch e.Type {
	case "assistant":
		for _, block := range e.Message.Content {
			if block.Type == "tool_use" {
				t.call(block.ID, block.Name, block.Input, block.Name == "Skill")
			}
		}
	case "user":
		for _, block := range e.Message.Content {
			// A failure starts with its status, unless the command was refused or timed out.
			var status int
			if _, err := fmt.Sscanf(block.Content, "Exit code %d", &status); block.Type == "tool_result" && block.IsError && err == nil {
				t.result(block.Of, block.Content, &status)
			} else if block.Type == "tool_result" && !block.IsError {
				t.result(block.Of, block.Content, new(0))
			}
		}
	case "result":
		t.Text, t.finished, t.overBudget = e.Result, true, e.Subtype == "error_max_budget_usd"
		t.Usage.InputTokens, t.Usage.OutputTokens, t.Usage.CostUSD = e.Usage.Input+e.Usage.Written+e.Usage.Cached, e.Usage.Output, e.Cost
		// An error from the model service has the subtype "success".
		if e.IsError || e.Subtype != "success" {
			t.problem = &problem{e.Status, e.Result}
			if e.Result == "" {
				details, _ := json.Marshal(e.Errors)
				t.problem.message = e.Subtype + " " + string(details)
			}
		}
	}
}
