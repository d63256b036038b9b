package gate

import (
	"math"
	"slices"
	"testing"

	"skill-publish-verify/contract"
)

// passing returns a trial that passed so many of its checks.
func passing(passed, of int) contract.Trial {
	trial := contract.Trial{Passed: passed == of, Checks: make([]contract.Scored, of)}
	for i := range passed {
		trial.Checks[i].Passed = true
	}
	return trial
}

func judged(trial contract.Trial, score float64) []contract.Trial {
	trial.JudgeScore = &score
	return []contract.Trial{trial}
}

func costing(trial contract.Trial, usd float64) []contract.Trial {
	trial.Usage.CostUSD = usd
	return []contract.Trial{trial}
}

func TestTheRuleForOneTrial(t *testing.T) {
	taking := func(trial contract.Trial, ms int64) []contract.Trial {
		trial.Usage.DurationMS = ms
		return []contract.Trial{trial}
	}
	const (
		regressed = contract.ChangeRegressed
		neutral   = contract.ChangeNeutral
		improved  = contract.ChangeImproved
	)
	pass := passing(1, 1)
	unchecked := passing(0, 0)
	for name, c := range map[string]struct {
		baseline, candidate []contract.Trial
		want                contract.Change
		delta               float64
	}{
		"fewer checks, whatever the judge says": {
			judged(passing(9, 10), 0), judged(passing(8, 10), 1), regressed, 0.34,
		},

		"a drop of just the threshold":   {costing(pass, 1), costing(pass, 1.5), neutral, -0.05},
		"cost is kept within the weight": {costing(pass, 1), costing(pass, 9), regressed, -0.1},
		"cheaper counts above 1":         {costing(unchecked, 1), costing(unchecked, 0.5), improved, 0.05},
		"a gain of just the threshold":   {costing(pass, 1), costing(pass, 0.9), neutral, 0.01},
		"an unreported cost":             {costing(pass, 1), []contract.Trial{pass}, neutral, 0},
		"a short time":                   {taking(pass, 4999), taking(pass, 60_000), neutral, 0},
		"a long time":                    {taking(pass, 5000), taking(pass, 60_000), regressed, -0.1},
		"a dropped task":                 {[]contract.Trial{pass}, nil, regressed, 0},
		"a score that is not finite":     {judged(pass, 1), judged(pass, math.NaN()), regressed, 0},
	} {
		rules := DefaultRules()
		rules.Trials = 1
		got := rules.decide([]pair{{id: "t", baseline: c.baseline, candidate: c.candidate}})
		if got.verdict != c.want || got.tasks[0].Delta != c.delta || got.tasks[0].Candidate > 1 {
			t.Errorf("%s: %s, %+v", name, got.verdict, got.tasks)
		}
	}
}

func TestATasksWeightIsItsJudgesShare(t *testing.T) {
	rules := DefaultRules()
	rules.JudgeWeight = 0.5
	sides := func(weight *float64) pair {
		return pair{
			baseline:    slices.Repeat(judged(passing(1, 1), 0), 3),
			candidate:   slices.Repeat(judged(passing(1, 1), 1), 3),
			judgeWeight: weight,
		}
	}
	got := rules.decide([]pair{sides(new(0.0)), sides(new(0.3)), sides(new(1.0)), sides(nil)})
	for i, want := range []float64{0, 0.3, 1, 0.5} {
		if task := got.tasks[i]; task.Delta != want || task.Candidate != 1 {
			t.Errorf("task %d: %+v, want a delta of %g", i, task, want)
		}
	}
	// The test of all tasks together must use the weights too.
	unweighted := slices.Repeat([]pair{sides(new(0.0))}, 5)
	if suite := rules.compareSuite(unweighted); suite.change != contract.ChangeNeutral {
		t.Errorf("a judge with no weight made the suite %s", suite.change)
	}
}
