package cli

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/testutil/seeded"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func kindOf(err error) agent.FailureKind {
	if f, ok := errors.AsType[*agent.Failure](err); ok {
		return f.Kind
	}
	return 0
}

// replay feeds a preset the events in testdata, which the live tests capture from the real CLIs.
func replay(t *testing.T, p *preset, fixture string) *trace {
	t.Helper()
	events, err := os.ReadFile("testdata/" + p.name + "-" + fixture + ".jsonl")
	must(t, err)
	tr := new(trace)
	w := &lineWriter{each: func(line []byte) { p.readEvent(tr, line) }}
	_, _ = w.Write(append([]byte("not JSON\n{\"type\": \"new\", \"usage\": 3}\n"), events...))
	w.flush()
	return tr
}

// checkWork checks the reply of a run that loaded the skill "demo", ran one command and answered.
func checkWork(t *testing.T, cli string, reply agent.Reply) {
	t.Helper()
	if reply.Text != "Hello." || !slices.Equal(reply.Skills, []string{"demo"}) || len(reply.Tools) != 2 {
		t.Fatalf("reply: %+v", reply)
	}
	ran := reply.Tools[1]
	hasOutput := ran.Output != "" || cli == "cursor"
	hasStatus := ran.ExitCode != nil && *ran.ExitCode == 3 || cli == "cursor" || cli == "gemini"
	if !strings.Contains(ran.Command, "echo hello > out.txt") || !hasOutput || !hasStatus {
		t.Errorf("the command: %+v", ran)
	}
	if priced := cli == "claude" || cli == "opencode"; priced != (reply.Usage.CostUSD > 0) {
		t.Errorf("usage: %+v", reply.Usage)
	}
}

func TestCapturedStreams(t *testing.T) {
	for _, p := range presets {
		t.Run(p.name, func(t *testing.T) {
			tr := replay(t, p, "work")
			checkWork(t, p.name, tr.Reply)
			if !tr.finished || tr.problem != nil {
				t.Errorf("finished: %t, problem: %v", tr.finished, tr.problem)
			}
			if p.name == "cursor" { // whose stream is written from its documentation
				return
			}
			if p.name != "copilot" && (tr.Usage.InputTokens != 3000 || tr.Usage.OutputTokens != 150) {
				t.Errorf("usage: %+v", tr.Usage)
			}
			for _, c := range []struct {
				fixture    string
				geminiExit int
				want       agent.FailureKind
			}{{"401", 145, agent.Refused}, {"429", 173, agent.Busy}} {
				tr = replay(t, p, c.fixture)
				if p.name == "gemini" {
					p.afterExit(tr, nil, c.geminiExit)
				}
				if err := p.classify(tr.problem, 1, ""); kindOf(err) != c.want {
					t.Errorf("%s: %v", c.fixture, err)
				}
			}
		})
	}
}

func TestNoStreamEndsARunByAccident(t *testing.T) {
	pieces := strings.Fields(`{ } [ ] , : null 1e999 -1 true
		"type" "assistant" "tool_use" "message" "content" "item" "part" "data" "error" "input" "x"`)
	seeded.Check(t, func(t *rapid.T) {
		line := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 20).Draw(t, "line"), "")
		for _, p := range presets {
			var tr trace
			p.readEvent(&tr, []byte(line))
			if tr.finished {
				t.Fatalf("%s finished", p.name)
			}
		}
	})
}

func TestLinesDoNotDependOnHowTheyArrive(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		chunks := rapid.SliceOf(rapid.StringMatching(`[ab\n]{0,6}`)).Draw(t, "chunks")
		var got []string
		w := &lineWriter{each: func(line []byte) { got = append(got, string(line)) }}
		for _, chunk := range chunks {
			_, _ = w.Write([]byte(chunk))
		}
		w.flush()
		if !slices.Equal(got, strings.Fields(strings.Join(chunks, ""))) {
			t.Fatalf("got %q", got)
		}
	})
}

func TestClaudeCountsItsSubagentsTokens(t *testing.T) {
	tr := new(trace)
	readClaude(tr, []byte(`{"type": "result", "subtype": "success", "usage": {"input_tokens": 1, "output_tokens": 1},
		"modelUsage": {"a": {"inputTokens": 10, "cacheReadInputTokens": 5, "outputTokens": 2},
			"b": {"inputTokens": 20}}}`))
	if tr.Usage.InputTokens != 35 || tr.Usage.OutputTokens != 2 {
		t.Errorf("usage: %+v", tr.Usage)
	}
}
