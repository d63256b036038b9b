//go:build live

package cli

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/secret"
	"skill-publish-verify/internal/testutil/modeltest"
)

// trial is a real CLI with a scripted model, and a workspace that has the skill "demo".
type trial struct {
	*testing.T
	cli    string
	agent  agent.Agent
	server *modeltest.Server
	task   agent.Task
}

func newTrial(t *testing.T, cli string, turns ...modeltest.Turn) *trial {
	t.Helper()
	server := modeltest.Serve(t, func(r modeltest.Request) modeltest.Turn {
		return turns[min(r.Turn, len(turns)-1)]
	})
	env, model := server.Setup(cli)
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	driven, ok := Lookup(cli)
	if !ok {
		t.Fatalf("there is no preset for %s", cli)
	}
	// The workspace is below the home and below a project, the worst place for it.
	parent, err := os.MkdirTemp(os.Getenv("HOME"), "project-")
	must(t, err)
	task := agent.Task{
		Task: contract.Task{ID: "t", Role: "task", Prompt: "Greet me.", Workspace: parent + "/work"},
		Dir:  t.TempDir(), Skill: "demo", Timeout: 2 * time.Minute, Model: model, Keys: new(secret.Keyring),
	}
	putSkill(t, filepath.Join(task.Workspace, driven.Info().SkillsDir), "demo", "DEMO")
	return &trial{t, cli, driven, server, task}
}

func put(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o644))
}

func putSkill(t *testing.T, dir, name, mark string) {
	t.Helper()
	const format = "---\nname: %s\ndescription: %s_DESCRIPTION. Use to greet.\n---\n%[2]s_BODY: say hello.\n"
	put(t, filepath.Join(dir, name, "SKILL.md"), fmt.Sprintf(format, name, mark))
}

// do runs the task. With CAPTURE_STREAMS set, its events become a fixture of the parsers' tests.
func (r *trial) do(fixture string) (agent.Reply, error) {
	r.Helper()
	reply, err := r.agent.Do(r.Context(), r.task)
	events, _ := os.ReadFile(r.task.Transcript())
	if strings.Contains(string(events)+fmt.Sprint(reply, err), modeltest.Key) {
		r.Errorf("the key was not redacted from %v or from %s", err, events)
	}
	if os.Getenv("CAPTURE_STREAMS") != "" && fixture != "" {
		program, _ := exec.LookPath(r.cli)
		installed := jobenv.ProgramFiles(program)[1]
		text := strings.NewReplacer(
			r.task.Workspace, "/workspace",
			r.task.Dir, "/task",
			os.Getenv("HOME"), "/home",
			filepath.Dir(installed), "/cli",
		).Replace(string(events))
		put(r.T, "testdata/"+r.cli+"-"+fixture+".jsonl", text)
	}
	return reply, err
}

func (r *trial) sent() (all string) {
	for _, request := range r.server.Requests() {
		all += request.Body
	}
	return all
}

func TestLiveCLIs(t *testing.T) {
	for _, cli := range modeltest.CLIs {
		t.Run(cli, func(t *testing.T) {
			if !modeltest.Isolated(t) {
				return
			}
			for name, test := range map[string]func(*testing.T, string){
				"work": testWork, "as_user": testAsUser, "read_only": testReadOnly,
				"stored_login": testStoredLogin, "not_user_invocable": testNotUserInvocable,
				"no_login": testNoLogin, "errors": testErrors, "budget": testBudget,
			} {
				t.Run(name, func(t *testing.T) { test(t, cli) })
			}
		})
	}
}

func testWork(t *testing.T, cli string) {
	r := newTrial(t, cli,
		modeltest.Turn{Skill: "demo"},
		modeltest.Turn{Shell: "echo hello > out.txt; echo hello; env | grep -e API_KEY -e UNRELATED; exit 3"},
		modeltest.Turn{Text: "Hello."})
	t.Setenv("UNRELATED", "LEAKED_VARIABLE")
	for _, dir := range []string{os.Getenv("HOME"), filepath.Dir(r.task.Workspace)} {
		for _, own := range []string{
			".agents", ".claude", ".codex", ".copilot", ".github", ".gemini", ".opencode", ".config/opencode", ".",
		} {
			putSkill(t, filepath.Join(dir, own, "skills"), "private", "LEAKED")
			for _, name := range []string{
				"AGENTS.md", "CLAUDE.md", "GEMINI.md", "copilot-instructions.md", "rules/r.md",
			} {
				put(t, filepath.Join(dir, own, name), "LEAKED from "+filepath.Join(dir, own, name))
			}
		}
	}
	for _, name := range []string{"AGENTS.md", "CLAUDE.md", "GEMINI.md"} {
		put(t, filepath.Join(r.task.Workspace, name), "PROJECT_INSTRUCTIONS")
	}
	r.task.Effort = "high"
	reply, err := r.do("work")
	must(t, err)
	checkWork(t, cli, reply)
	if reply.Usage.InputTokens != 3000 || reply.Usage.OutputTokens != 150 {
		t.Errorf("usage: %+v", reply.Usage)
	}
	if !disk.Exists(r.task.Workspace+"/out.txt") || disk.Exists(r.task.Workspace+"/.git") {
		t.Error("the workspace should have out.txt, and no .git")
	}
	first := r.server.Requests()[0].Body
	onlyDescribed := strings.Contains(first, "DEMO_DESCRIPTION") && !strings.Contains(first, "DEMO_BODY")
	if !onlyDescribed || !strings.Contains(r.sent(), "DEMO_BODY") {
		t.Error("the model should see the skill's description at first, and its body once it is loaded")
	}
	if !strings.Contains(first, "PROJECT_INSTRUCTIONS") {
		t.Error("the workspace's own instructions did not reach the model")
	}
	if !strings.Contains(first, `"high"`) && !strings.Contains(first, `"thinkingBudget":24576`) {
		t.Error("the effort did not reach the model")
	}
	if _, leak, found := strings.Cut(r.sent(), "LEAKED"); found {
		t.Errorf("something of the user's reached the model: %.200s", leak)
	}
}

func testReadOnly(t *testing.T, cli string) {
	r := newTrial(t, cli,
		modeltest.Turn{Shell: "echo hello > out.txt"}, modeltest.Turn{Skill: "demo"}, modeltest.Turn{Text: "Hello."})
	r.task.ReadOnly = true
	r.task.Invoke = true
	reply, err := r.do("")
	must(t, err)
	if reply.Text != "Hello." || disk.Exists(r.task.Workspace+"/out.txt") {
		t.Errorf("a read-only agent wrote a file, or gave no answer: %+v", reply)
	}
	requests := r.server.Requests()
	first := requests[0].Body
	invoked := strings.Contains(first, "DEMO_BODY") ||
		strings.Contains(first, "first read .agents/skills/demo/SKILL.md")
	if !invoked || !strings.Contains(first, "Greet me.") {
		t.Error("the skill was not invoked with the prompt")
	}
	if !strings.Contains(r.sent(), "DEMO_BODY") || !slices.Contains(reply.Skills, "demo") {
		t.Error("a read-only agent could not load the skill")
	}
	for _, tool := range userTools[cli] {
		if offers(first, tool) {
			t.Errorf("it was offered %s", tool)
		}
	}
}

// testNotUserInvocable forces a skill that is hidden from the user's commands.
func testNotUserInvocable(t *testing.T, cli string) {
	r := newTrial(t, cli, modeltest.Turn{Skill: "demo"}, modeltest.Turn{Text: "Hello."})
	put(t, filepath.Join(r.task.Workspace, r.agent.Info().SkillsDir, "demo/SKILL.md"),
		"---\nname: demo\ndescription: Use to greet.\nuser-invocable: false\n---\nDEMO_BODY: say hello.\n")
	r.task.Invoke = true
	reply, err := r.do("")
	must(t, err)
	if reply.Text != "Hello." || !strings.Contains(r.sent(), "DEMO_BODY") || !strings.Contains(r.sent(), "Greet me.") {
		t.Errorf("the skill and the prompt did not reach the model: %+v", reply)
	}
}

// userTools are each CLI's tools for the web and for subagents. Copilot's search needs GitHub's service, and Codex
// keeps spawn_agent behind its tool search, showing only that tool's companion.
var userTools = map[string][]string{
	"claude":   {"WebFetch", "WebSearch", "Agent"},
	"codex":    {"web_search", "list_agent_models"},
	"copilot":  {"web_fetch", "task"},
	"gemini":   {"web_fetch", "google_web_search", "invoke_agent"},
	"opencode": {"webfetch", "websearch", "task"},
}

func offers(request, tool string) bool {
	return strings.Contains(request, `"name":"`+tool+`"`) || strings.Contains(request, `"type":"`+tool+`"`)
}

func testAsUser(t *testing.T, cli string) {
	r := newTrial(t, cli, modeltest.Turn{Text: "Hello."})
	t.Setenv("OPENCODE_ENABLE_EXA", "1")
	r.task.AsUser = true
	_, err := r.do("")
	must(t, err)
	for _, tool := range userTools[cli] {
		if !offers(r.server.Requests()[0].Body, tool) {
			t.Errorf("it was not offered %s", tool)
		}
	}
}

// testStoredLogin has the key in the user's files only. Copilot's login works only with GitHub's own service.
func testStoredLogin(t *testing.T, cli string) {
	r := newTrial(t, cli, modeltest.Turn{Text: "Your key is " + modeltest.Key})
	const key = modeltest.Key
	home := t.TempDir()
	t.Setenv("HOME", home)
	switch cli {
	case "claude":
		t.Setenv("ANTHROPIC_API_KEY", "")
		put(t, home+"/.claude/.credentials.json",
			`{"claudeAiOauth": {"accessToken": "`+key+`", "expiresAt": 99999999999999, "scopes": ["user:inference"]}}`)
	case "codex":
		t.Setenv("CODEX_API_KEY", "")
		t.Setenv("OPENAI_BASE_URL", "")
		put(t, home+"/.codex/auth.json", `{"OPENAI_API_KEY": "`+key+`"}`)
		put(t, home+"/.codex/config.toml", "model_provider = 'mine'\n[model_providers.mine]\n"+
			"base_url = '"+r.server.URL+"/v1'\nrequires_openai_auth = true\n")
	case "gemini":
		t.Setenv("GEMINI_API_KEY", "")
		put(t, home+"/.gemini/.env", "GEMINI_API_KEY='"+key+"'\n")
		put(t, home+"/.gemini/settings.json",
			"// mine\n"+`{"security": {"auth": {"selectedType": "gemini-api-key"}}}`)
	case "opencode":
		config := strings.Replace(os.Getenv("OPENCODE_CONFIG_CONTENT"), `"apiKey": "{env:LOCAL_API_KEY}"`, "", 1)
		t.Setenv("LOCAL_API_KEY", "")
		t.Setenv("OPENCODE_CONFIG_CONTENT", "")
		put(t, home+"/.config/opencode/opencode.jsonc", config)
		put(t, home+"/.local/share/opencode/auth.json", `{"local": {"type": "api", "key": "`+key+`"}}`)
	default:
		t.Skip()
	}
	if reply, err := r.do(""); err != nil || reply.Text != "Your key is [redacted]" {
		t.Errorf("%+v, %v", reply, err)
	}
}

func testNoLogin(t *testing.T, cli string) {
	r := newTrial(t, cli, modeltest.Turn{Text: "Hello."})
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if strings.HasSuffix(name, "_API_KEY") || strings.HasPrefix(name, "COPILOT_") {
			must(t, os.Unsetenv(name))
		}
	}
	if _, err := r.do(""); kindOf(err) != agent.Refused {
		t.Errorf("got %v", err)
	}
}

func testErrors(t *testing.T, cli string) {
	kinds := map[int]agent.FailureKind{http.StatusUnauthorized: agent.Refused, http.StatusTooManyRequests: agent.Busy}
	for status, want := range kinds {
		if _, err := newTrial(t, cli, modeltest.Turn{Status: status}).do(fmt.Sprint(status)); kindOf(err) != want {
			t.Errorf("%d gave kind %d: %v", status, kindOf(err), err)
		}
	}
}

func testBudget(t *testing.T, cli string) {
	r := newTrial(t, cli, modeltest.Turn{Shell: "true"})
	r.task.Budget = 0.005
	if !r.agent.Info().ReportsCost {
		t.Skip()
	}
	reply, err := r.do("")
	stopped := kindOf(err) == agent.TaskFailed && strings.Contains(err.Error(), "--budget")
	if !stopped || reply.Usage.CostUSD < 0.005 || reply.Usage.CostUSD > 0.02 {
		t.Errorf("%+v, %v", reply.Usage, err)
	}
}
