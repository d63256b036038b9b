package agent

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"skill-publish-verify/internal/testutil/seeded"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func troubleOf(err error) trouble {
	if f, ok := errors.AsType[*failure](err); ok {
		return f.trouble
	}
	return -1
}

// replay feeds a preset the events in testdata, which the live tests capture from the real CLIs.
func replay(t *testing.T, p *preset, fixture string) *trace {
	t.Helper()
	events, err := os.ReadFile("testdata/" + p.name + "-" + fixture + ".jsonl")
	must(t, err)
	tr := new(trace)
	w := &lineWriter{each: func(line []byte) { p.read(tr, line) }}
	_, _ = w.Write(append([]byte("not JSON\n{\"type\": \"new\", \"usage\": 3}\n"), events...))
	w.flush()
	return tr
}

// checkWork checks the reply of a run that loaded the skill "demo", ran one command and answered.
func checkWork(t *testing.T, cli string, reply Reply) {
	t.Helper()
	if reply.Text != "Hello." || !slices.Equal(reply.Skills, []string{"demo"}) || len(reply.Tools) != 2 || !strings.Contains(reply.Tools[1].Command, "echo hello > out.txt") {
		t.Errorf("reply: %+v", reply)
	}
	if ran := reply.Tools[len(reply.Tools)-1]; cli != "cursor" && (ran.Output == "" || cli != "gemini" && (ran.ExitCode == nil || *ran.ExitCode != 3)) {
		t.Errorf("the command: %+v", ran)
	}
	if priced := cli == "claude" || cli == "opencode"; priced != (reply.Usage.CostUSD > 0) {
		t.Errorf("usage: %+v", reply.Usage)
	}
}

func TestCapturedStreams(t *testing.T) {
	for _, p := range presets() {
		t.Run(p.name, func(t *testing.T) {
			tr := replay(t, p, "work")
			if checkWork(t, p.name, tr.Reply); !tr.finished || tr.problem != nil {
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
				want       trouble
			}{{"401", 145, refused}, {"429", 173, busy}} {
				if tr = replay(t, p, c.fixture); p.name == "gemini" {
					p.conclude(tr, nil, c.geminiExit)
				}
				if err := p.explain(tr.problem, 1, ""); troubleOf(err) != c.want {
					t.Errorf("%s: %v", c.fixture, err)
				}
			}
		})
	}
}

func TestNoStreamEndsARunByAccident(t *testing.T) {
	pieces := strings.Fields(`{ } [ ] , : null 1e999 -1 true "type" "assistant" "tool_use" "message" "content" "item" "part" "data" "error" "input" "x"`)
	seeded.Check(t, func(t *rapid.T) {
		line := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 20).Draw(t, "line"), "")
		for _, p := range presets() {
			var tr trace
			if p.read(&tr, []byte(line)); tr.finished {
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
		if w.flush(); !slices.Equal(got, strings.Fields(strings.Join(chunks, ""))) {
			t.Fatalf("got %q", got)
		}
	})
}
