package cli

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill"
)

var claude = &preset{
	name:        "claude",
	program:     "claude",
	skillsDir:   ".claude/skills",
	reportsCost: true,
	install:     "npm install -g @anthropic-ai/claude-code",
	login:       "log in with `claude`, or set ANTHROPIC_API_KEY or CLAUDE_CODE_OAUTH_TOKEN",
	vars: []string{
		"ANTHROPIC_*", "CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CODE_USE_*", "CLAUDE_CODE_SKIP_*_AUTH",
		"CLAUDE_CODE_CLIENT_*", "AWS_*", "CLOUD_ML_REGION", "GOOGLE_APPLICATION_CREDENTIALS",
	},
	configure: configureClaude,
	readEvent: readClaude,
}

func claudeLogin(l *launch) error {
	dir := userPath("CLAUDE_CONFIG_DIR", "~/.claude")
	var settings struct {
		Env map[string]string `json:"env"`
	}
	if err := l.readSettings(filepath.Join(dir, "settings.json"), &settings); err != nil {
		return err
	}
	for name, value := range settings.Env {
		if l.preset.takes(name) && l.get(name) == "" {
			l.set(name, value)
		}
	}
	var account struct {
		Key string `json:"primaryApiKey"`
	}
	if err := l.readSettings(userPath("CLAUDE_CONFIG_DIR", "~", ".claude.json"), &account); err != nil {
		return err
	}
	if account.Key != "" {
		if err := l.writeJSON(".claude.json", account); err != nil {
			return err
		}
	}
	if err := l.link(".claude/.credentials.json", filepath.Join(dir, ".credentials.json")); err != nil {
		return err
	}
	return l.linkKeychain()
}

func configureClaude(l *launch) error {
	if err := claudeLogin(l); err != nil {
		return err
	}
	l.set("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
	l.set("CLAUDE_CODE_DISABLE_BUNDLED_SKILLS", "1")
	l.set("CLAUDE_CODE_MAX_RETRIES", "2") // by default it retries even a 401 for three minutes
	l.set("BASH_DEFAULT_TIMEOUT_MS", "600000")

	// A skill's allowed-tools can add to --allowedTools, but not to --tools.
	tools := "Bash,Read,Write,Edit,Glob,Grep,Skill"
	if l.AsUser {
		tools += ",WebFetch,WebSearch,Agent"
	}
	if l.ReadOnly {
		tools = "Read,Glob,Grep,Skill"
	}
	l.add("-p", "--output-format", "stream-json", "--verbose", "--no-session-persistence")
	l.add("--setting-sources", "project", "--settings", l.path("settings.json"), "--strict-mcp-config")
	l.add("--permission-mode", "acceptEdits", "--tools", tools, "--allowedTools", tools)
	l.option("--model", l.Model)
	l.option("--effort", l.Effort)
	if l.Budget > 0 {
		l.add("--max-budget-usd", strconv.FormatFloat(l.Budget, 'f', -1, 64))
	}
	if l.Invoke {
		l.Prompt = claudeInvocation(filepath.Join(l.Workspace, l.preset.skillsDir), l.Skill) + l.Prompt
	}
	return l.writeJSON("settings.json", claudeSettings{Excludes: instructionsAbove(l.Workspace)})
}

// claudeInvocation returns the start of a prompt that makes Claude Code use a skill in skillsDir.
func claudeInvocation(skillsDir, name string) string {
	// It refuses /name, without asking the model, if user-invocable is there and is anything but true.
	text, _ := contract.ReadText(filepath.Join(skillsDir, name, skill.FileName), contract.MaxSkillMDBytes)
	field, isSet := skill.ParseFrontmatter(text).Get("user-invocable")
	if !isSet || slices.Contains([]string{"true", "yes"}, strings.ToLower(field.Value.Value)) {
		return "/" + name + " "
	}
	return `Use the skill "` + name + `": first load it with the Skill tool, and follow it.` + "\n\n"
}

type claudeSettings struct {
	// Excludes is needed because it reads the CLAUDE.md of every parent directory, repository or not.
	Excludes []string `json:"claudeMdExcludes"`
}

// instructionsAbove returns globs for the instruction files in the parents of dir.
func instructionsAbove(dir string) []string {
	var globs []string
	for dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
		for _, name := range []string{"CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude/**"} {
			globs = append(globs, filepath.Join(globEscaper.Replace(dir), name))
		}
	}
	return globs
}

var globEscaper = strings.NewReplacer(
	"*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`, "(", `\(`, ")", `\)`,
)

type claudeEvent struct {
	Type, Subtype string
	Message       struct{ Content []claudeBlock }
	Result        string
	Errors        []json.RawMessage
	IsError       bool    `json:"is_error"`
	Status        int     `json:"api_error_status"`
	Cost          float64 `json:"total_cost_usd"`
	// Models covers the whole run, and Usage only the main agent's last turn.
	Models map[string]struct {
		InputTokens, CacheCreationInputTokens, CacheReadInputTokens, OutputTokens int64
	} `json:"modelUsage"`
	Usage struct {
		Input   int64 `json:"input_tokens"`
		Written int64 `json:"cache_creation_input_tokens"`
		Cached  int64 `json:"cache_read_input_tokens"`
		Output  int64 `json:"output_tokens"`
	}
}

type claudeBlock struct {
	Type, ID, Name, Content string
	Input                   toolInput
	CallID                  string `json:"tool_use_id"`
	IsError                 bool   `json:"is_error"`
}

func readClaude(t *trace, line []byte) {
	var e claudeEvent
	if decodeLoosely(line, &e) != nil {
		return
	}
	for _, block := range e.Message.Content {
		switch {
		case e.Type == "assistant" && block.Type == "tool_use":
			if block.Name == "Skill" {
				t.addSkill(block.Input.skill())
			}
			t.addCall(block.ID, block.Name, block.Input)
		case e.Type == "user" && block.Type == "tool_result":
			if status, ran := block.exitCode(); ran {
				t.setResult(block.CallID, block.Content, &status)
			}
		}
	}
	if e.Type == "result" {
		t.Text = e.Result
		t.Usage.InputTokens, t.Usage.OutputTokens = e.tokens()
		t.Usage.CostUSD = e.Cost
		t.finished = true
		t.overBudget = e.Subtype == "error_max_budget_usd"
		if e.IsError || e.Subtype != "success" { // an error from the model service has the subtype "success"
			t.problem = e.problem()
		}
	}
}

func (e claudeEvent) tokens() (input, output int64) {
	if len(e.Models) == 0 {
		return e.Usage.Input + e.Usage.Written + e.Usage.Cached, e.Usage.Output
	}
	for _, model := range e.Models {
		input += model.InputTokens + model.CacheCreationInputTokens + model.CacheReadInputTokens
		output += model.OutputTokens
	}
	return input, output
}

// exitCode reads a tool's result. A failure starts with its status, unless the command was refused or timed out.
func (b claudeBlock) exitCode() (status int, ran bool) {
	if !b.IsError {
		return 0, true
	}
	_, err := fmt.Sscanf(b.Content, "Exit code %d", &status)
	return status, err == nil
}

func (e claudeEvent) problem() *problem {
	if e.Result != "" {
		return &problem{e.Status, e.Result}
	}
	details, _ := json.Marshal(e.Errors) // they were read as JSON
	return &problem{e.Status, e.Subtype + " " + string(details)}
}
