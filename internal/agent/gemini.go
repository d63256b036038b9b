package agent

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"skill-publish-verify/internal/sys/secret"
)

func gemini() *preset {
	p := &preset{
		name: "gemini", program: "gemini", skillsDir: defaultSkillsDir,
		install: "npm install -g @google/gemini-cli",
		login:   "log in with `gemini`, or set GEMINI_API_KEY",
		vars:    []string{"GEMINI_API_KEY", "GEMINI_MODEL", "GOOGLE_*", "DBUS_SESSION_BUS_ADDRESS"},
		read:    readGemini, conclude: readGeminiStatus,
	}
	p.configure = func(l *launch) error { return configureGemini(p, l) }
	return p
}

// geminiAuth is the part of Gemini's settings that says how it logs in.
type geminiAuth struct {
	Security struct {
		Auth struct {
			Type string `json:"selectedType,omitempty"`
		} `json:"auth"`
	} `json:"security"`
}

// geminiSettings' switches are all to be off.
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

func configureGemini(p *preset, l *launch) error {
	var settings geminiSettings
	settings.General.MaxAttempts = 2 // by default it retries a 429 for minutes, in silence
	settings.Advanced.IgnoreLocalEnv = true
	err := geminiLogin(p, l, &settings.geminiAuth)
	if l.effort != "" {
		override, effortErr := geminiEffort(l.model, l.effort)
		settings.Models.Overrides, err = []geminiOverride{override}, errors.Join(err, effortErr)
	}
	l.set("GEMINI_CLI_HOME", l.home)
	l.add("--output-format", "stream-json", "--skip-trust")
	l.option("--model", l.model)
	if l.ReadOnly { // The default mode has no shell and cannot write, but has the web and no skills.
		const rule = "[[rule]]\ntoolName = %q\ndecision = %q\npriority = 900\n"
		policy := fmt.Appendf(nil, rule, "activate_skill", "allow")
		for _, tool := range []string{"google_web_search", "web_fetch", "invoke_agent", "enter_plan_mode"} {
			policy = fmt.Appendf(policy, rule, tool, "deny")
		}
		l.add("--policy", l.path("policy.toml"))
		err = errors.Join(err, l.write("policy.toml", policy))
	} else {
		l.add("--approval-mode", "yolo")
	}
	if l.Invoke { // it does not expand /name
		l.Prompt = invocation(l.Skill) + l.Prompt
	}
	return errors.Join(err, l.writeJSON(".gemini/settings.json", settings))
}

func geminiLogin(p *preset, l *launch, auth *geminiAuth) error {
	dir := userPath("GEMINI_CLI_HOME", "~", ".gemini")
	errs := []error{readSettings(filepath.Join(dir, "settings.json"), auth), l.linkKeychain()}
	for _, name := range []string{"oauth_creds.json", "google_accounts.json", "gemini-credentials.json"} {
		errs = append(errs, l.link(".gemini/"+name, filepath.Join(dir, name)))
	}
	dotenv, _ := os.ReadFile(filepath.Join(dir, ".env"))
	for line := range strings.Lines(string(dotenv)) {
		name, value, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
		if value = strings.Trim(value, `"'`); p.takes(name) && l.get(name) == "" {
			if l.set(name, value); strings.HasSuffix(name, "_KEY") {
				secret.Learn(value)
			}
		}
	}
	switch chosen := &auth.Security.Auth.Type; {
	case *chosen != "" && l.get("GOOGLE_GEMINI_BASE_URL") == "":
	case l.get("GOOGLE_GENAI_USE_VERTEXAI") == "true":
		*chosen = "vertex-ai"
	case l.get("GEMINI_API_KEY") != "":
		*chosen = "gemini-api-key"
	}
	return errors.Join(errs...)
}

// geminiEffort turns an effort, for which there is no flag, into a model's thinking settings.
func geminiEffort(model, effort string) (o geminiOverride, err error) {
	budget, known := map[string]int{"low": 1024, "medium": 8192, "high": 24576}[effort]
	if !known || model == "" {
		return o, fail(refused, "for gemini, --reasoning-effort is low, medium or high, and needs --model; start again with those")
	}
	if o.Match.Model = model; strings.HasPrefix(model, "gemini-2") {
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
	if !decodeEvent(line, &e) {
		return
	}
	switch e.Type {
	case "message":
		if e.Role == "assistant" {
			t.Text += e.Content
		}
	case "tool_use": // the answer is what comes after the last one
		t.call(e.ID, e.Tool, e.Parameters, e.Tool == "activate_skill")
		t.Text = ""
	case "tool_result": // which has no exit code
		t.result(e.ID, e.Output, nil)
	case "result":
		t.Usage.InputTokens, t.Usage.OutputTokens, t.finished = e.Stats.Input, e.Stats.Output, true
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
