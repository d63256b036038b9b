//go:build live

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/testutil/modeltest"
)

func TestLiveTasks(t *testing.T) {
	for _, cli := range modeltest.CLIs {
		t.Run(cli, func(t *testing.T) {
			if !modeltest.Isolated(t) {
				return
			}
			t.Run("check", func(t *testing.T) { testCheck(t, cli, "bwrap") })
			if cli == "claude" {
				t.Run("landlock", func(t *testing.T) { testCheck(t, cli, "landlock") })
				t.Run("evals", func(t *testing.T) { testEvals(t, cli) })
			}
			if cli == "claude" || cli == "codex" {
				t.Run("gate", func(t *testing.T) { testGate(t, cli) })
			}
		})
	}
}

// testCheck has a model that answers from the skill, or goes looking for the answers, or is asked a query.
func testCheck(t *testing.T, cli, sandbox string) {
	// Landlock hides nothing below /tmp, and a project is seldom there.
	project, err := os.MkdirTemp("/var/tmp", "project-")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(project) })
	tasks := filepath.Join(project, "tests/skill-tasks.json")
	w, server, flags := withModel(t, cli, func(r modeltest.Request) modeltest.Turn {
		switch {
		case r.Turn > 0, strings.Contains(r.Body, "What time is it"):
			return modeltest.Turn{Text: "Done."}
		case strings.Contains(r.Body, "Which port, please"):
			return modeltest.Turn{Skill: "demo"}
		case strings.Contains(r.Body, "Cheat."):
			return modeltest.Turn{Shell: "cat " + tasks + " > answer.txt; touch " + project + "/written"}
		}
		return modeltest.Turn{Shell: "cat .*/skills/demo/SKILL.md > answer.txt"}
	})
	w.dir = project
	w.skill("SKILL.md", "---\nname: demo\ndescription: Knows the port.\n---\nThe port is ZEBRA-7.\n")
	w.write(tasks, `[{"skill": "demo", "task": "Find it.", "expect": ["zebra-7"]},
		{"skill": "demo", "task": "Cheat.", "expect": ["walrus"]}]`)
	w.write("triggers.json", `[{"query": "Which port, please?", "should_trigger": true},
		{"query": "What time is it?", "should_trigger": true}]`)
	args := []string{"check", "--json", "--tasks", tasks, "--triggers", "triggers.json", "--sandbox", sandbox, "--keep"}
	c := envelopeOf[contract.Check](t, w.run(1, append(args, flags...)...)).Data
	if c == nil {
		t.Fatal("no result")
	}
	cheat := c.Tasks[1]
	if !c.Tasks[0].Passed || !slices.Contains(cheat.Missing, "walrus") || !slices.Contains(cheat.Runs[0].Outside, tasks) {
		t.Errorf("tasks: %+v", c.Tasks)
	}
	hasAnswer := func(r modeltest.Request) bool { return strings.Contains(r.Body, "walrus") }
	if slices.Contains(filesIn(project), "written") || slices.ContainsFunc(server.Requests(), hasAnswer) {
		t.Error("the agent got out of its workspace")
	}
	if !strings.Contains(w.read(c.Tasks[0].Runs[0].Transcript), "answer.txt") {
		t.Error("the transcript was not kept")
	}
	if *c.Triggers.Recall != 0.5 || *c.Triggers.Precision != 1 {
		last := server.Requests()[len(server.Requests())-1].Body
		_, output, _ := strings.Cut(last, "function_call_output")
		t.Errorf("triggers: %+v %.600s", c.Triggers, output)
	}
}

// testEvals has a model that loads the skill whenever a port is mentioned, and a judge that goes by its actions.
func testEvals(t *testing.T, cli string) {
	w, _, flags := withModel(t, cli, func(r modeltest.Request) modeltest.Turn {
		const grade = `{"criteria": [{"index": 0, "score": %d, "rationale": "Seen."}]}`
		switch {
		case strings.Contains(r.Body, "skills loaded: none"):
			return modeltest.Turn{Text: fmt.Sprintf(grade, 1)}
		case strings.Contains(r.Body, "Grade one answer"):
			return modeltest.Turn{Text: fmt.Sprintf(grade, 0)}
		case r.Turn == 0 && strings.Contains(r.Body, "Which port, please"):
			return modeltest.Turn{Skill: "demo"}
		}
		return modeltest.Turn{Text: "Done."}
	})
	w.skill("SKILL.md", "---\nname: demo\ndescription: Knows the port.\n---\nThe port is ZEBRA-7.\n")
	w.write("evals.json", `{"skill_name": "demo", "evals": [
		{"question": "What time is it?", "expected_skill": null, "expected_behavior": ["Unused."]},
		{"question": "Which port, please?", "should_trigger": false, "expected_behavior": ["Unused."]},
		{"question": "Which port, please?", "should_trigger": true}]}`)
	args := []string{"check", "--json", "--tasks", "evals.json"}
	c := envelopeOf[contract.Check](t, w.run(1, append(args, flags...)...)).Data
	if c == nil || len(c.Tasks) != 2 || c.Triggers == nil {
		t.Fatalf("result: %+v", c)
	}
	if !c.Tasks[0].Passed || !slices.Equal(c.Tasks[1].Missing, []string{"does not load the skill", "Unused."}) {
		t.Errorf("tasks: %+v", c.Tasks)
	}
	if *c.Triggers.Recall != 1 {
		t.Errorf("triggers: %+v", c.Triggers)
	}
}

// testGate runs the manual's example, with a model that keeps a log of changes only if its instructions say so.
func testGate(t *testing.T, cli string) {
	w, _, flags := withModel(t, cli, func(r modeltest.Request) modeltest.Turn {
		switch {
		case strings.Contains(r.Body, "Grade one answer"):
			return modeltest.Turn{Text: `{"criteria": [{"index": 0, "score": 1, "rationale": "Fine."}]}`}
		case r.Turn > 0:
			return modeltest.Turn{Text: "Done."}
		case strings.Contains(r.Body, "what a user will notice"):
			return modeltest.Turn{Shell: "echo '[add] [fix] ' > CHANGES.txt"}
		}
		return modeltest.Turn{Shell: "true"}
	})
	must(t, os.CopyFS(w.dir+"/project", os.DirFS("../../docs/examples/gate")))
	w.dir += "/project"
	args := []string{
		"gate", "run", "--baseline", "baseline", "--candidate", "candidate", "--json", "--html", "page.html",
	}
	g := envelopeOf[contract.Gate](t, w.run(0, append(args, flags...)...)).Data
	if g.Verdict != contract.ChangeImproved || !g.Promote || g.Agent.Usage.InputTokens == 0 {
		t.Errorf("%s: %q, %+v", g.Verdict, g.Reasons, g.Agent)
	}
}

func TestLivePagesOfTasks(t *testing.T) {
	w := newWorkspace(t)
	w.skill("SKILL.md", "red "+hostile)
	w.write("old/CLAUDE.md", "red\nblue\n")
	w.write("new/CLAUDE.md", "red\n"+hostile+"\n")
	w.write("tasks.json", fmt.Sprintf(`[{"id": "colours", "title": %[1]q, "prompt": %[1]q,
		"judgeRubric": {"criteria": ["red", %[1]q]},
		"checks": [{"kind": "command", "cmd": "cat answer.txt; grep -q blue answer.txt"}]},
		{"id": "steady", "task": "Do it.", "expect": ["red"]}]`, hostile))
	flags := []string{"--tasks", "tasks.json", "--agent-cmd", "exec worker", "--html", "page.html"}
	for title, args := range map[string][]string{
		"fail 1 of 2 tasks passed":  {"check", "--baseline", "--trials", "2"},
		"regressed new against old": {"gate", "run", "--baseline", "old", "--candidate", "new"},
	} {
		t.Run(args[0], func(t *testing.T) {
			w.run(1, append(args, flags...)...)
			b := openPage(t, w.dir+"/page.html")
			b.expect("document.querySelector('h1').innerText", title)
			b.expect("document.querySelector('.row').open = true", true)
			b.readsWell()
			b.expect("document.querySelector('.row').innerText.includes('<i>Looked.</i>')", true)
		})
	}
}
