package cli

import (
	"encoding/json"
	"maps"
	"os"
	"strings"

	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/sys/disk"
)

const copilotUsageFile = "usage.json"

var copilot = &preset{
	name:      "copilot",
	program:   "copilot",
	skillsDir: agent.DefaultSkillsDir,
	install:   "npm install -g @github/copilot",
	login:     "run `copilot login`, or set COPILOT_GITHUB_TOKEN",
	vars: []string{
		"COPILOT_GITHUB_TOKEN", "COPILOT_PROVIDER_*", "COPILOT_MODEL", "COPILOT_OFFLINE",
		"GH_TOKEN", "GITHUB_TOKEN", "GH_HOST", "COPILOT_GH_HOST",
		"DBUS_SESSION_BUS_ADDRESS", // leads to the system's keyring, where it keeps its login if it can
	},
	configure: configureCopilot,
	readEvent: readCopilot,
	afterExit: readCopilotUsage,
}

func configureCopilot(l *launch) error {
	l.set("COPILOT_HOME", l.path(".copilot"))
	if !l.AsUser && l.get("COPILOT_PROVIDER_BASE_URL") != "" && l.get("COPILOT_OFFLINE") == "" {
		l.set("COPILOT_OFFLINE", "true") // which also takes away the web
	}
	l.add("--output-format", "json", "--no-ask-user", "--no-auto-update")
	if l.AsUser {
		// Its search is a tool of GitHub's MCP server, whose other tools would act on the user's account.
		l.add("--add-github-mcp-tool", "web_search", "--disable-mcp-server", "githubiq")
	} else {
		l.add("--disable-builtin-mcps")
	}
	l.add("--allow-all-tools", "--usage-output-file", l.path(copilotUsageFile))
	if l.ReadOnly {
		l.add("--available-tools=view,grep,glob,skill")
	} else {
		l.add("--allow-all-paths", "--allow-all-urls")
	}
	l.option("--model", l.Model)
	l.option("--reasoning-effort", l.Effort)
	if l.Invoke { // it does not expand /name
		l.Task = l.WithSkillInPrompt()
	}
	return copilotLogin(l)
}

// copilotLogin copies the login out of a file that also lists the user's plugins.
func copilotLogin(l *launch) error {
	login := map[string]json.RawMessage{}
	if err := l.readSettings(userPath("COPILOT_HOME", "~/.copilot", "config.json"), &login); err != nil {
		return err
	}
	// Its releases have spelt these keys in several ways.
	maps.DeleteFunc(login, func(key string, _ json.RawMessage) bool {
		key = strings.ToLower(strings.ReplaceAll(key, "_", ""))
		return !strings.Contains(key, "loggedinuser") && !strings.HasSuffix(key, "tokens")
	})
	for _, value := range login {
		var tokens map[string]string
		_ = decodeLoosely(value, &tokens)
		for _, token := range tokens {
			if strings.HasPrefix(token, "gh") || strings.HasPrefix(token, "github_pat_") {
				l.Keys.Learn(token)
			}
		}
	}
	if gh := userPath("GH_CONFIG_DIR", userPath("XDG_CONFIG_HOME", "~/.config", "gh")); disk.Exists(gh) {
		l.set("GH_CONFIG_DIR", gh)
	}
	if err := l.writeJSON(".copilot/config.json", login); err != nil {
		return err
	}
	return l.linkKeychain()
}

func readCopilot(t *trace, line []byte) {
	var e struct {
		Type string
		Data struct {
			ToolCallID, ToolName, Content, Message, ErrorType string
			Arguments                                         toolInput
			Result                                            struct{ Content string }
			ShellExecution                                    struct{ ExitCode *int }
			StatusCode                                        int
		}
		ExitCode int
	}
	if decodeLoosely(line, &e) != nil {
		return
	}
	switch e.Type {
	case "tool.execution_start":
		if e.Data.ToolName == "skill" {
			t.addSkill(e.Data.Arguments.skill())
		}
		t.addCall(e.Data.ToolCallID, e.Data.ToolName, e.Data.Arguments)
	case "tool.execution_complete":
		t.setResult(e.Data.ToolCallID, e.Data.Result.Content, e.Data.ShellExecution.ExitCode)
	case "assistant.message":
		t.Text = e.Data.Content
		t.problem = nil
	case "session.error":
		t.problem = &problem{e.Data.StatusCode, e.Data.ErrorType + ": " + e.Data.Message}
	case "result":
		t.finished = e.ExitCode == 0
	}
}

// readCopilotUsage reads the tokens, which are in no event.
func readCopilotUsage(t *trace, l *launch, _ int) {
	var usage struct {
		ModelMetrics map[string]struct {
			Usage struct{ InputTokens, OutputTokens int64 }
		}
	}
	data, _ := os.ReadFile(l.path(copilotUsageFile))
	_ = decodeLoosely(data, &usage)
	for _, model := range usage.ModelMetrics {
		t.Usage.InputTokens += model.Usage.InputTokens
		t.Usage.OutputTokens += model.Usage.OutputTokens
	}
}
