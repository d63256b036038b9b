//go:build live

package main

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/testutil/fakeagent"
	"skill-publish-verify/internal/testutil/modeltest"
)

// TestLiveFidelity takes the whole flow through a real CLI, whose model loads a skill if it is offered one.
func TestLiveFidelity(t *testing.T) {
	if !modeltest.Isolated(t) {
		return
	}
	question := regexp.MustCompile(`What is the \w+ limit`)
	input := regexp.MustCompile(`Input:\\n(\{.*?\\n\})\\n`)
	w, server, flags := withModel(t, "claude", func(r modeltest.Request) modeltest.Turn {
		for opening, role := range map[string]string{
			"List the knowledge":       "inventory",
			"Write test questions":     "questions",
			"Answer the question from": "oracle",
			"Grade one answer":         "judge",
			"Find out why":             "diagnose",
		} {
			if m := input.FindStringSubmatch(r.Body); m != nil && strings.Contains(r.Body, opening) {
				var text string
				var in fakeagent.FidelityInput
				_ = json.Unmarshal([]byte(`"`+m[1]+`"`), &text) // a failure shows as a wrong reply
				_ = json.Unmarshal([]byte(text), &in)
				return modeltest.Turn{Text: in.Reply(role, "")}
			}
		}
		if r.Turn == 0 && strings.Contains(r.Body, "Knows limits") {
			return modeltest.Turn{Skill: "demo"}
		}
		asked := fakeagent.FidelityInput{Question: question.FindString(r.Body)}
		return modeltest.Turn{Text: asked.Reply("answer", r.Body)}
	})
	w.corpus(2)
	var out string
	for _, s := range stages {
		out = w.run(0, append(w.stageArgs(s, "--json"), flags...)...)
	}
	run := envelopeOf[contract.Evaluation](t, out).Data
	loaded := strings.Contains(w.read(run.Path+"/answers.jsonl"), `"skill_loaded":true`)
	if run.Scores.ClosedBook != 0 || *run.Scores.Skill != 0.5 || len(run.Lost) != 1 || !loaded {
		t.Errorf("run: %s", out)
	}
	for _, r := range server.Requests() {
		if strings.Contains(r.Body, `"name":"Bash"`) || strings.Contains(r.Body, `"name":"Write"`) {
			t.Fatal("a model was offered a shell, or a way to write")
		}
	}
}

func TestLivePageOfAnEvaluation(t *testing.T) {
	w := newWorkspace(t)
	w.corpus(8)
	w.write("corpus.md", w.read("corpus.md")+"\n# `"+hostile+"`\n\nThe last limit is 1.")
	var out string
	for _, s := range stages {
		out = w.run(0, w.stageArgs(s, asScholar...)...)
	}
	run := envelopeOf[contract.Evaluation](t, out).Data
	w.run(0, "eval", "report", "--run", run.Path, "--title", hostile, "--output", "page.html")

	b := openPage(t, w.dir+"/page.html")
	b.expect("[...document.querySelectorAll('.map .badge')].map((e) => e.innerText)", "100%,75%,0%")
	b.expect("[...document.querySelectorAll('h3 + .cards li > p:first-child')].map((e) => e.innerText)",
		"Add <b>it</b>.,Add <b>it</b>.")
	must(t, chromedp.Do(b.ctx, chromedp.Click(chromedp.CSS("a.square.fail"))))
	b.expect("document.querySelector('.row[open] blockquote .verbatim').innerText", "The t7 limit is 7.")
	b.expect("document.querySelector('.row[open] .cards').innerText.includes('Criterion 1, 0%: Compared.')", true)
	b.readsWell()
}
