package check

import (
	"slices"
	"testing"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/trial/task"
)

func TestSummarizeCountsOnlyTrialsWithTheSkill(t *testing.T) {
	pass := task.Trial{Trial: contract.Trial{Passed: true}}
	lacking := func(name string) task.Trial {
		return task.Trial{Trial: contract.Trial{Checks: []contract.Scored{{Name: name}}}}
	}
	s := state{Options: Options{Trials: 2, Baseline: true}, Tasks: make([]task.Task, 4)}
	s.summarize([][]task.Trial{
		{pass, pass, lacking("x"), lacking("x")},
		{pass, lacking("a"), pass, lacking("x")},
		{lacking("a"), pass, lacking("x"), lacking("x")},
		{lacking("a"), lacking("a"), lacking("x"), lacking("x")},
	})
	r := s.Result
	if r.PassRate != 0.5 || r.PassAtK != 0.75 || r.PassHatK != 0.25 {
		t.Errorf("pass rate %g, pass@k %g, pass^k %g", r.PassRate, r.PassAtK, r.PassHatK)
	}
	if r.Uplift.Value != 37.5 {
		t.Errorf("uplift %+v", r.Uplift)
	}
	if missing := r.Tasks[3].Missing; !slices.Equal(missing, []string{"a"}) {
		t.Errorf("missing %q", missing)
	}
}
