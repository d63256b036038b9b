package cli

import (
	"cmp"
	"os"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/sys/proc"
)

var codex = &preset{
	name:      "codex",
	program:   "codex",
	skillsDir: agent.DefaultSkillsDir,
	install:   "npm install -g @openai/codex",
	login:     "set CODEX_API_KEY, or run `codex login` with cli_auth_credentials_store = \"file\" in its config.toml",
	vars:      []string{"CODEX_API_KEY", "CODEX_CA_CERTIFICATE", "OPENAI_ORGANIZATION", "OPENAI_PROJECT"},
	configure: configureCodex,
	readEvent: readCodex,
}

// codexService is the part of Codex's configuration that says which model it talks to.
type codexService struct {
	Model     string                   `toml:"model,omitempty"`
	Provider  string                   `toml:"model_provider,omitempty"`
	BaseURL   string                   `toml:"openai_base_url,omitempty"`
	Providers map[string]codexProvider `toml:"model_providers,omitempty"`
}

type codexProvider struct {
	Name          string            `toml:"name"`
	BaseURL       string            `toml:"base_url,omitempty"`
	WireAPI       string            `toml:"wire_api,omitempty"`
	EnvKey        string            `toml:"env_key,omitempty"`
	Token         string            `toml:"experimental_bearer_token,omitempty"`
	UsesLogin     bool              `toml:"requires_openai_auth,omitempty"`
	Query         map[string]string `toml:"query_params,omitempty"`
	Headers       map[string]string `toml:"http_headers,omitempty"`
	HeaderVars    map[string]string `toml:"env_http_headers,omitempty"`
	Retries       int               `toml:"request_max_retries"`
	StreamRetries int               `toml:"stream_max_retries"`
}

type codexSwitch struct {
	Enabled bool `toml:"enabled"`
}

type codexProject struct {
	Trust string `toml:"trust_level"`
}

// codexConfig is the launch's config.toml. Its switches are written out in order to turn them off.
type codexConfig struct {
	codexService
	Effort      string `toml:"model_reasoning_effort,omitempty"`
	Approval    string `toml:"approval_policy"`
	WebSearch   string `toml:"web_search,omitempty"`
	LoginShell  bool   `toml:"allow_login_shell"` // whose profile would reset PATH
	CheckUpdate bool   `toml:"check_for_update_on_startup"`
	Features    struct {
		Plugins        bool `toml:"plugins"`
		EndlessRetries bool `toml:"unbounded_connection_retries"`
		// With this on, as it is by default, no skill triggers by its description.
		HidesDescriptions bool `toml:"omit_skill_descriptions"`
	} `toml:"features"`
	// Projects are trusted, or their own .codex/config.toml would not be read.
	Projects  map[string]codexProject `toml:"projects"`
	Subagents codexSwitch             `toml:"agents"`
	Analytics codexSwitch             `toml:"analytics"`
	Skills    struct {
		Bundled codexSwitch `toml:"bundled"`
	} `toml:"skills"`
}

func configureCodex(l *launch) error {
	user, err := readCodexSettings()
	if err != nil {
		return err
	}
	service, err := codexLogin(l, user.codexService)
	if err != nil {
		return err
	}
	webSearch := "disabled"
	if l.AsUser {
		webSearch = user.WebSearch
	}
	config, err := toml.Marshal(codexConfig{
		codexService: service,
		Effort:       l.Effort,
		Approval:     "never",
		WebSearch:    webSearch,
		Subagents:    codexSwitch{Enabled: !l.ReadOnly},
		Projects:     map[string]codexProject{l.Workspace: {"trusted"}},
	})
	if err != nil {
		return err
	}
	l.service = []string{service.Model, service.BaseURL, service.Providers[service.Provider].BaseURL}
	l.set("CODEX_HOME", l.path(".codex"))
	l.add("exec", "--json", "--ephemeral", "--skip-git-repo-check")
	l.option("--model", l.Model)
	chooseCodexSandbox(l)
	l.add("-")
	if l.Invoke {
		l.Prompt = "$" + l.Skill + " " + l.Prompt
	}
	return l.write(".codex/config.toml", config)
}

func chooseCodexSandbox(l *launch) {
	switch {
	case !l.ReadOnly: // Its own sandbox would cut off the network, and hide the commands that it refuses.
		l.add("--sandbox", "danger-full-access")
	case l.Skill == "" && !l.ReadsFiles:
		l.add("--sandbox", "read-only", "--disable", "shell_tool")
	// The shell is its only way to read. Its sandbox cannot start inside ours, and no event would
	// say so; ours then stands in, though it leaves the network open.
	case l.Sandbox.Kind == proc.SandboxBwrap || l.Sandbox.Kind == proc.SandboxLandlock:
		l.add("--sandbox", "danger-full-access")
		l.Sandbox.Readable = append(slices.Clone(l.Sandbox.Readable), l.Workspace)
		l.Sandbox.Writable = slices.DeleteFunc(slices.Clone(l.Sandbox.Writable), func(dir string) bool {
			return dir == l.Workspace
		})
	default:
		l.add("--sandbox", "read-only")
	}
}

// codexSettings is what is taken from the user's config.toml.
type codexSettings struct {
	codexService
	// WebSearch is "" for Codex's default. The user of a server that has no search has turned it off.
	WebSearch string `toml:"web_search"`
}

func readCodexSettings() (codexSettings, error) {
	var user codexSettings
	path := userPath("CODEX_HOME", "~/.codex", "config.toml")
	data, _ := os.ReadFile(path) // many users have none
	if err := toml.Unmarshal(data, &user); err != nil {
		return user, agent.Failf(agent.Refused,
			"cannot take the model provider from %s: %v; repair that file", path, err)
	}
	return user, nil
}

func codexLogin(l *launch, service codexService) (codexService, error) {
	if err := l.link(".codex/auth.json", userPath("CODEX_HOME", "~/.codex", "auth.json")); err != nil {
		return service, err
	}
	server := os.Getenv("OPENAI_BASE_URL")
	// Codex itself does not send OPENAI_API_KEY.
	key := os.Getenv("OPENAI_API_KEY")
	usesStoredLogin := len(l.logins) > 0 && server == ""
	if key != "" && l.get("CODEX_API_KEY") == "" && !usesStoredLogin {
		l.set("CODEX_API_KEY", key)
	}
	provider, custom := service.Providers[service.Provider]
	service.Providers = nil
	switch {
	case server != "":
		service.Provider = "server"
		provider = codexProvider{BaseURL: server, WireAPI: "responses"}
		if l.get("CODEX_API_KEY") != "" {
			provider.EnvKey = "CODEX_API_KEY"
		}
	case !custom:
		return service, nil
	}
	provider.Name = cmp.Or(provider.Name, service.Provider)
	provider.Retries = 1
	provider.StreamRetries = 1
	l.pass(provider.EnvKey)
	for _, name := range provider.HeaderVars {
		l.pass(name)
	}
	l.Keys.Learn(provider.Token)
	service.Providers = map[string]codexProvider{service.Provider: provider}
	return service, nil
}

func readCodex(t *trace, line []byte) {
	var e struct {
		Type string
		Item struct {
			ID, Type, Command, Text string
			Output                  string `json:"aggregated_output"`
			ExitCode                *int   `json:"exit_code"`
			Changes                 []struct{ Path string }
		}
		Error struct{ Message string }
		Usage struct {
			Input  int64 `json:"input_tokens"`
			Output int64 `json:"output_tokens"`
		}
	}
	if decodeLoosely(line, &e) != nil {
		return
	}
	// Events and items of the type "error" also occur in runs that end well.
	switch e.Type + " " + e.Item.Type {
	case "item.started command_execution": // one that is left running never completes
		t.addCall(e.Item.ID, e.Item.Type, toolInput{Command: e.Item.Command})
	case "item.completed command_execution":
		if !slices.Contains(t.callIDs, e.Item.ID) {
			t.addCall(e.Item.ID, e.Item.Type, toolInput{Command: e.Item.Command})
		}
		t.setResult(e.Item.ID, e.Item.Output, e.Item.ExitCode)
	case "item.completed file_change":
		for _, change := range e.Item.Changes {
			t.addCall(e.Item.ID, e.Item.Type, toolInput{Path: change.Path})
		}
	case "item.completed mcp_tool_call", "item.completed web_search":
		t.addCall(e.Item.ID, e.Item.Type, toolInput{})
	case "item.completed agent_message":
		t.Text = e.Item.Text
	case "turn.completed ":
		t.Usage.InputTokens = e.Usage.Input
		t.Usage.OutputTokens = e.Usage.Output
		t.finished = true
	case "turn.failed ":
		t.problem = &problem{message: e.Error.Message}
	}
}
