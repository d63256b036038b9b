package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"skill-publish-verify/internal/agent"
)

var gemini = &preset{
	name:      "gemini",
	program:   "gemini",
	skillsDir: agent.DefaultSkillsDir,
	install:   "npm install -g @google/gemini-cli",
	login:     "log in with `gemini`, or set GEMINI_API_KEY",
	vars:      []string{"GEMINI_API_KEY", "GEMINI_MODEL", "GOOGLE_*", "DBUS_SESSION_BUS_ADDRESS"},
	configure: configureGemini,
	readEvent: readGemini,
	afterExit: readGeminiStatus,
}

// geminiAuth is the part of Gemini's settings that says how it logs in.
type geminiAuth struct {
	Security struct {
		Auth struct {
			Type string `json:"selectedType,omitempty"`
		} `json:"auth"`
	} `json:"security"`
}

// geminiSettings is the launch's settings.json. Most of its switches are written out in order to turn them off.
type geminiSettings struct {
	geminiAuth
	Privacy struct {
		Statistics bool `json:"usageStatisticsEnabled"`
	} `json:"privacy"`
	General struct {
		Update      bool `json:"enableAutoUpdate"`
		Notify      bool `json:"enableAutoUpdateNotification"`
		MaxAttempts int  `json:"maxAttempts"`
	} `json:"general"`
	Advanced struct {
		// It would read the .env of any parent directory.
		IgnoreLocalEnv bool `json:"ignoreLocalEnv"`
	} `json:"advanced"`
	Models struct {
		Overrides []geminiOverride `json:"customOverrides,omitempty"`
	} `json:"modelConfigs"`
}

type geminiOverride struct {
	Match struct {
		Model string `json:"model"`
	} `json:"match"`
	Config struct {
		Generate struct {
			Thinking struct {
				Level  string `json:"thinkingLevel,omitempty"`
				Budget int    `json:"thinkingBudget,omitempty"`
			} `json:"thinkingConfig"`
		} `json:"generateContentConfig"`
	} `json:"modelConfig"`
}

func configureGemini(l *launch) error {
	var settings geminiSettings
	settings.General.MaxAttempts = 2 // by default it retries a 429 for minutes, in silence
	settings.Advanced.IgnoreLocalEnv = true
	if err := geminiLogin(l, &settings.geminiAuth); err != nil {
		return err
	}
	if l.Effort != "" {
		override, err := geminiEffort(l.Model, l.Effort)
		if err != nil {
			return err
		}
		settings.Models.Overrides = []geminiOverride{override}
	}
	l.set("GEMINI_CLI_HOME", l.home)
	l.add("--output-format", "stream-json", "--skip-trust")
	l.option("--model", l.Model)
	if l.ReadOnly {
		l.add("--policy", l.path("policy.toml"))
		if err := l.write("policy.toml", geminiReadOnlyPolicy()); err != nil {
			return err
		}
	} else {
		l.add("--approval-mode", "yolo")
	}
	if l.Invoke { // it does not expand /name
		l.Task = l.WithSkillInPrompt()
	}
	return l.writeJSON(".gemini/settings.json", settings)
}

// geminiReadOnlyPolicy corrects the default mode, which has no shell and cannot write, but has the web and no skills.
func geminiReadOnlyPolicy() []byte {
	const rule = "[[rule]]\ntoolName = %q\ndecision = %q\npriority = 900\n"
	policy := fmt.Appendf(nil, rule, "activate_skill", "allow")
	for _, tool := range []string{"google_web_search", "web_fetch", "invoke_agent", "enter_plan_mode"} {
		policy = fmt.Appendf(policy, rule, tool, "deny")
	}
	return policy
}

func geminiLogin(l *launch, auth *geminiAuth) error {
	dir := userPath("GEMINI_CLI_HOME", "~", ".gemini")
	if err := l.readSettings(filepath.Join(dir, "settings.json"), auth); err != nil {
		return err
	}
	for _, name := range []string{"oauth_creds.json", "google_accounts.json", "gemini-credentials.json"} {
		if err := l.link(".gemini/"+name, filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	passGeminiDotenv(l, filepath.Join(dir, ".env"))
	switch method := &auth.Security.Auth.Type; {
	case *method != "" && l.get("GOOGLE_GEMINI_BASE_URL") == "": // the user's choice stands
	case l.get("GOOGLE_GENAI_USE_VERTEXAI") == "true":
		*method = "vertex-ai"
	case l.get("GEMINI_API_KEY") != "":
		*method = "gemini-api-key"
	}
	return l.linkKeychain()
}

// passGeminiDotenv sets the CLI's variables that only the user's .env has.
func passGeminiDotenv(l *launch, path string) {
	dotenv, _ := os.ReadFile(path) // most users have none
	for line := range strings.Lines(string(dotenv)) {
		name, value, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
		if !l.preset.takes(name) || l.get(name) != "" {
			continue
		}
		value = strings.Trim(value, `"'`)
		l.set(name, value)
		if strings.HasSuffix(name, "_KEY") {
			l.Keys.Learn(value)
		}
	}
}

// geminiEffort turns an effort, for which there is no flag, into a model's thinking settings.
func geminiEffort(model, effort string) (o geminiOverride, err error) {
	budget, known := map[string]int{"low": 1024, "medium": 8192, "high": 24576}[effort]
	if !known || model == "" {
		return o, agent.Failf(agent.Refused,
			"for gemini, --reasoning-effort is low, medium or high, and needs --model; start again with those")
	}
	o.Match.Model = model
	if strings.HasPrefix(model, "gemini-2") {
		o.Config.Generate.Thinking.Budget = budget
	} else {
		o.Config.Generate.Thinking.Level = strings.ToUpper(effort)
	}
	return o, nil
}

func readGemini(t *trace, line []byte) {
	var e struct {
		Type, Role, Content, Status, Output string
		ID                                  string `json:"tool_id"`
		Tool                                string `json:"tool_name"`
		Parameters                          toolInput
		Error                               struct{ Message string }
		Stats                               struct {
			Input  int64 `json:"input_tokens"`
			Output int64 `json:"output_tokens"`
		}
	}
	if decodeLoosely(line, &e) != nil {
		return
	}
	switch e.Type {
	case "message":
		if e.Role == "assistant" {
			t.Text += e.Content
		}
	case "tool_use": // the answer is what comes after the last one
		if e.Tool == "activate_skill" {
			t.addSkill(e.Parameters.skill())
		}
		t.addCall(e.ID, e.Tool, e.Parameters)
		t.Text = ""
	case "tool_result": // which has no exit code
		t.setResult(e.ID, e.Output, nil)
	case "result":
		t.Usage.InputTokens = e.Stats.Input
		t.Usage.OutputTokens = e.Stats.Output
		t.finished = true
		if e.Status != "success" {
			t.problem = &problem{message: e.Error.Message}
		}
	}
}

// readGeminiStatus recovers the HTTP status, which is in no event: the exit code is its lowest byte.
func readGeminiStatus(t *trace, _ *launch, exitCode int) {
	if t.problem != nil && exitCode >= 400-256 {
		t.problem.status = exitCode + 256
	}
}
