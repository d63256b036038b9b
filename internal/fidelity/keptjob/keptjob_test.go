package keptjob

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
)

type testState struct{ State }

var testFlow = flow.Flow[testState]{Name: "test", Nodes: []flow.Node[testState]{{Name: "only"}}}

func TestTheSameWorkContinuesAJobUnlessFresh(t *testing.T) {
	options := Options{WorkDir: t.TempDir(), OutputDir: t.TempDir()}
	start := func(o Options, work string) string {
		t.Helper()
		job, err := Start(t.Context(), testFlow, &testState{State{Options: o}}, work)
		if err != nil {
			t.Fatal(err)
		}
		defer job.Close()
		if !job.Kept() {
			t.Error("the job is not kept")
		}
		return job.Dir()
	}
	first := start(options, "work")
	if start(options, "work") != first {
		t.Error("the same work got a new job")
	}
	if start(options, "other work") == first {
		t.Error("other work got the same job")
	}
	options.Fresh = true
	if start(options, "work") == first {
		t.Error("a fresh start got the same job")
	}
}

func TestDefaultsAreTakenOnlyFromTheSameAgent(t *testing.T) {
	options := Options{Agent: contract.AgentOptions{Command: "true", Model: "given"}}
	for agent, want := range map[string][]string{
		"command": {"given", "judge", "high"},
		"claude":  {"given", "given", ""},
	} {
		defaults := Settings{Agent: agent, Model: "model", JudgeModel: "judge", ReasoningEffort: "high"}
		state, err := NewState(t.Context(), options, defaults)
		if err != nil {
			t.Fatal(err)
		}
		s := state.Settings
		if diff := cmp.Diff(want, []string{s.Model, s.JudgeModel, s.ReasoningEffort}); diff != "" {
			t.Errorf("with the defaults of %s: %s", agent, diff)
		}
	}
}
