package cli

import (
	"encoding/json"
	"os"
	"path/filepath"

	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/sys/lazy"
)

var opencode = &preset{
	name:        "opencode",
	program:     "opencode",
	skillsDir:   agent.DefaultSkillsDir,
	reportsCost: true,
	install:     "npm install -g opencode-ai",
	login:       "run `opencode auth login`, or set your provider's key variable",
	vars:        []string{"*_API_KEY", "AWS_*", "AZURE_*", "GOOGLE_*", "VERTEX_*"},
	configure:   configureOpenCode,
	readEvent:   readOpenCode,
}

// openCodeService is the part of OpenCode's configuration that says which model it talks to.
type openCodeService struct {
	Model     string                     `json:"model,omitempty"`
	Providers map[string]json.RawMessage `json:"provider,omitempty"`
}

type openCodeConfig struct {
	openCodeService
	Share      string          `json:"share"`
	Snapshot   bool            `json:"snapshot"` // which would copy the whole workspace at each step
	Permission json.RawMessage `json:"permission,omitempty"`
}

var openCodeVariable = lazy.Regexp(`\{env:(\w+)\}`)

// readOpenCodeService reads the user's configuration, in which later sources override earlier ones.
func readOpenCodeService(l *launch, service *openCodeService) error {
	dir := userPath("XDG_CONFIG_HOME", "~/.config", "opencode")
	for _, name := range []string{"config.json", "opencode.json", "opencode.jsonc"} {
		if err := l.readSettings(filepath.Join(dir, name), service); err != nil {
			return err
		}
	}
	if err := l.readSettings(os.Getenv("OPENCODE_CONFIG"), service); err != nil {
		return err
	}
	if err := l.decodeSettings([]byte(os.Getenv("OPENCODE_CONFIG_CONTENT")), service); err != nil {
		return agent.Failf(agent.Refused, "OPENCODE_CONFIG_CONTENT is not JSON (%v); correct it", err)
	}
	return nil
}

// openCodeReadOnly is a string because its order counts: the last rule that matches decides.
const openCodeReadOnly = `{"*": "deny", "read": "allow", "glob": "allow", "grep": "allow", "skill": "allow"}`

func configureOpenCode(l *launch) error {
	config := openCodeConfig{Share: "disabled"}
	if err := readOpenCodeService(l, &config.openCodeService); err != nil {
		return err
	}
	if l.ReadOnly {
		config.Permission = json.RawMessage(openCodeReadOnly)
	}
	l.service = []string{config.Model}
	for _, provider := range config.Providers {
		var settings struct{ Options struct{ BaseURL string } }
		_ = decodeLoosely(provider, &settings)
		l.service = append(l.service, settings.Options.BaseURL)
	}
	content, err := json.Marshal(config)
	if err != nil {
		return err
	}
	for _, m := range openCodeVariable().FindAllSubmatch(content, -1) {
		l.pass(string(m[1]))
	}
	l.set("OPENCODE_CONFIG_CONTENT", string(content))
	l.set("OPENCODE_DB", ":memory:")
	l.set("OPENCODE_DISABLE_AUTOUPDATE", "1")
	l.set("OPENCODE_DISABLE_LSP_DOWNLOAD", "1")
	l.set("OPENCODE_EXPERIMENTAL_BASH_DEFAULT_TIMEOUT_MS", "600000")
	l.pass("OPENCODE_DISABLE_MODELS_FETCH")
	if search := os.Getenv("OPENCODE_ENABLE_EXA"); l.AsUser && search != "" {
		l.set("OPENCODE_ENABLE_EXA", search) // without which only OpenCode's own provider can search
	}

	// Without --title it asks the model for one. Without --auto, a refused read ends the run with no answer.
	l.add("run", "--format", "json", "--title", l.Role, "--auto")
	l.option("--model", l.Model)
	l.option("--variant", l.Effort)
	if l.Invoke {
		l.add("--command", l.Skill)
	}
	stored := userPath("XDG_DATA_HOME", "~/.local/share", "opencode", "auth.json")
	return l.link(".local/share/opencode/auth.json", stored)
}

func readOpenCode(t *trace, line []byte) {
	var e struct {
		Type string
		Part struct {
			Tool, Text, Reason string
			State              struct {
				Input    toolInput
				Output   string
				Metadata struct{ Exit *int }
			}
			Cost   float64
			Tokens struct {
				Input, Output, Reasoning int64
				Cache                    struct{ Read, Write int64 }
			}
		}
		Error struct {
			Name string
			Data struct {
				Message    string
				StatusCode int
			}
		}
	}
	if decodeLoosely(line, &e) != nil {
		return
	}
	switch part := e.Part; e.Type {
	case "step_start":
		t.Text = ""
		t.finished = false
	case "text":
		t.Text += part.Text
	case "tool_use":
		if part.Tool == "skill" {
			t.addSkill(part.State.Input.skill())
		}
		t.addCall("", part.Tool, part.State.Input)
		t.setResult("", part.State.Output, part.State.Metadata.Exit)
	case "step_finish":
		t.Usage.InputTokens += part.Tokens.Input + part.Tokens.Cache.Read + part.Tokens.Cache.Write
		t.Usage.OutputTokens += part.Tokens.Output + part.Tokens.Reasoning
		t.Usage.CostUSD += part.Cost
		t.finished = part.Reason == "stop"
	case "error":
		t.problem = &problem{e.Error.Data.StatusCode, e.Error.Name + ": " + e.Error.Data.Message}
	}
}
