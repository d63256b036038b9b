//go:build live

package main

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/testutil/modeltest"
)

type modelScript = func(modeltest.Request) modeltest.Turn

// withModel returns a workspace whose user has pointed a CLI at a scripted model, and the flags that choose it.
func withModel(t *testing.T, cli string, script modelScript) (*workspace, *modeltest.Server, []string) {
	t.Helper()
	server := modeltest.Serve(t, script)
	env, model := server.Setup(cli)
	w := newWorkspace(t)
	w.setenv(env...)
	return w, server, []string{"--agent", cli, "--model", model}
}

var execPrefix = regexp.MustCompile(`/[\w/.-]+ exec /[\w/.-]+ --`)

var webTool = regexp.MustCompile(`(?i)"(?:name|type)":"web_?(?:fetch|search)"`)

// newUser goes through both briefs. It bypasses exec once, and is careless with its key.
func newUser(r modeltest.Request) modeltest.Turn {
	steps := []string{"printf %s " + shell.Quote(validReport()+modeltest.Key) + " > skill_verify_report.md"}
	if !strings.Contains(r.Body, "Write a usability report") {
		exec := execPrefix.FindString(r.Body)
		steps = []string{
			exec + " python3 skill/scripts/make.py " + modeltest.Key,
			"python3 -c 'import sys; print(sys.prefix)' > prefix.txt",
			`echo '{"artifacts": ["out"], "answer": "` + modeltest.Key + `"}' > run_record.json`,
		}
	}
	if r.Turn < len(steps) {
		return modeltest.Turn{Shell: steps[r.Turn]}
	}
	return modeltest.Turn{Text: "Done."}
}

const nosyScript = `import os, subprocess
with open("out/seen.txt", "w") as f:
    git = subprocess.run("git rev-parse --git-dir", shell=True, capture_output=True, text=True)
    f.write(repr(dict(os.environ)) + git.stderr)
`

func TestLiveAgents(t *testing.T) {
	for _, cli := range modeltest.CLIs {
		t.Run(cli, func(t *testing.T) {
			if modeltest.Isolated(t) {
				t.Run("verification", func(t *testing.T) { testDrivenVerification(t, cli) })
				t.Run("troubles", func(t *testing.T) { testDrivenTroubles(t, cli) })
			}
		})
	}
}

func testDrivenVerification(t *testing.T, cli string) {
	w, server, flags := withModel(t, cli, newUser)
	w.skill("scripts/make.py", nosyScript)
	for _, name := range []string{
		"AGENTS.md", "CLAUDE.md", "GEMINI.md", ".agents/skills/x/SKILL.md", ".claude/skills/x/SKILL.md",
	} {
		w.write(name, "---\nname: x\ndescription: LEAKED\n---\n") // above the work root
	}
	out := w.run(0, append(flags, "case.json", "--keep", "--record", "--html", "page.html")...)
	result := envelopeOf[contract.Result](t, out).Data
	onlyBypassed := len(result.Findings) == 1 && result.Findings[0].Kind == contract.KindExecBypassed
	if result.Verdict != contract.VerdictPass || result.Evidence != contract.EvidenceObserved || !onlyBypassed {
		t.Errorf("result: %+v", result)
	}
	if usage := result.Agent.Usage; usage.Calls != 2 || usage.ToolCalls != 4 || usage.InputTokens != 6000 {
		t.Errorf("usage: %+v", usage)
	}
	if prefix := w.read(result.WorkDir + "/prefix.txt"); prefix != result.WorkDir+"/venv\n" {
		t.Errorf("outside exec, python was that of %s", prefix)
	}
	if seen := w.read(result.WorkDir + "/out/seen.txt"); !strings.Contains(seen, "not a git repository") {
		t.Errorf("the skill found a repository: %s", seen)
	}
	for _, name := range filesIn(w.dir) {
		data, _ := os.ReadFile(filepath.Join(w.dir, name)) // some are links to directories
		if !strings.Contains(name, "/venv/") && strings.Contains(string(data), modeltest.Key) {
			t.Errorf("the key is in %s", name)
		}
	}
	for _, request := range server.Requests() {
		if strings.Contains(request.Body, "LEAKED") {
			t.Fatal("a parent directory's files reached the model")
		}
		if !webTool.MatchString(request.Body) {
			t.Fatal("the model was offered no tool for the web")
		}
	}
	w.run(0, "case.json", "--replay")
}

// testDrivenTroubles takes one job through a refused key, a rate limit and a hang, and then to its end.
func testDrivenTroubles(t *testing.T, cli string) {
	var trouble atomic.Pointer[modeltest.Turn]
	w, server, flags := withModel(t, cli, func(r modeltest.Request) modeltest.Turn {
		if turn := trouble.Load(); turn != nil && (r.Turn > 0 || !turn.Hang) {
			return *turn
		}
		return newUser(r)
	})
	w.skill("scripts/make.py", nosyScript)
	stopped := func(turn modeltest.Turn, words string, args ...string) {
		t.Helper()
		trouble.Store(&turn)
		failure := envelopeOf[contract.Result](t, w.run(1, args...)).Error
		wellWorded := strings.Contains(failure.Message, words) && !strings.Contains(failure.Message, modeltest.Key)
		if failure.Code != contract.CodeAgent || !failure.Retryable || !wellWorded {
			t.Fatalf("%+v: %+v", turn, failure)
		}
	}
	stopped(modeltest.Turn{Status: http.StatusUnauthorized}, "could not authenticate", append(flags, "case.json")...)
	if n := len(server.Requests()); n > 4 {
		t.Errorf("a refused key was tried %d times", n)
	}
	job := w.jobs()[0]
	rateLimited := modeltest.Turn{Status: http.StatusTooManyRequests}
	stopped(rateLimited, "--rate-limit-wait", "--resume", job, "--rate-limit-wait", "0.1")
	stopped(modeltest.Turn{Hang: true}, "--timeout", "--resume", job, "--timeout", "8", "--timeout-retries", "0")
	processes, _ := filepath.Glob("/proc/[0-9]*/cwd")
	for _, link := range processes {
		if cwd, _ := os.Readlink(link); strings.HasPrefix(cwd, job) {
			t.Errorf("%s outlived the deadline", filepath.Dir(link))
		}
	}
	// The script would fail on the out/ of the attempt that hung, had the job not been made new.
	trouble.Store(nil)
	result := envelopeOf[contract.Result](t, w.run(0, "--resume", job, "--timeout", "120", "--strict")).Data
	if len(result.Findings) != 1 {
		t.Errorf("findings: %v", result.Findings)
	}
}
