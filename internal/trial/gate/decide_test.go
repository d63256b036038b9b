package gate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"skill-publish-verify/contract"
)

// world is what is true of two sides.
type world struct {
	name  string
	tasks int
	// Each task passes at these rates, but the first, if first is set.
	baseline, candidate float64
	first               *[2]float64
	// costNoise is the standard deviation of the cost, and judgeNoise that of a judge, if there is one.
	costNoise, judgeNoise float64

	regressed, improved [2]float64 // the least and the most that is allowed
}

func (w world) trial(random *rand.Rand, task, side int) contract.Trial {
	rates := [2]float64{w.baseline, w.candidate}
	if task == 0 && w.first != nil {
		rates = *w.first
	}
	t := contract.Trial{Checks: []contract.Scored{{Passed: random.Float64() < rates[side]}}, Usage: contract.Usage{CostUSD: 1 + w.costNoise*random.NormFloat64()}}
	if w.judgeNoise > 0 {
		t.JudgeScore = new(max(0, min(1, 0.6+w.judgeNoise*random.NormFloat64())))
	}
	return t
}

// TestErrorRates gives the table in docs/measurements.md; run it with -v.
func TestErrorRates(t *testing.T) {
	const gates = 2000
	rare, either := [2]float64{0, 0.05}, [2]float64{0, 1}
	for _, w := range []world{
		{name: "unchanged at 80%", tasks: 10, baseline: 0.8, candidate: 0.8, regressed: rare, improved: rare},
		{name: "unchanged at 90%", tasks: 10, baseline: 0.9, candidate: 0.9, regressed: rare, improved: rare},
		{name: "unchanged at 80%, noisy cost", tasks: 10, baseline: 0.8, candidate: 0.8, costNoise: 0.1, regressed: rare, improved: rare},
		{name: "unchanged at 90%, noisy cost", tasks: 10, baseline: 0.9, candidate: 0.9, costNoise: 0.1, regressed: rare, improved: rare},
		{name: "one falls from 90% to 10%", tasks: 10, baseline: 0.9, candidate: 0.9, first: &[2]float64{0.9, 0.1}, regressed: [2]float64{0.9, 1}, improved: rare},
		{name: "one falls, noisy cost", tasks: 10, baseline: 0.9, candidate: 0.9, first: &[2]float64{0.9, 0.1}, costNoise: 0.1, regressed: [2]float64{0.9, 1}, improved: rare},
		{name: "one falls, the others at 80%", tasks: 10, baseline: 0.8, candidate: 0.8, first: &[2]float64{0.9, 0.1}, regressed: [2]float64{0.9, 1}, improved: rare},
		{name: "all rise from 60% to 90%", tasks: 10, baseline: 0.6, candidate: 0.9, regressed: rare, improved: [2]float64{0.75, 1}},
		{name: "all rise, noisy cost", tasks: 10, baseline: 0.6, candidate: 0.9, costNoise: 0.1, regressed: rare, improved: [2]float64{0.75, 1}},
		{name: "all fall from 90% to 60%", tasks: 10, baseline: 0.9, candidate: 0.6, regressed: [2]float64{0.6, 1}, improved: rare},
		{name: "one rises from 10% to 90%", tasks: 10, baseline: 0.9, candidate: 0.9, first: &[2]float64{0.1, 0.9}, regressed: rare, improved: either},
		{name: "unchanged, noisy judge", tasks: 10, baseline: 0.8, candidate: 0.8, costNoise: 0.1, judgeNoise: 0.25, regressed: rare, improved: rare},
		{name: "unchanged, one task, noisy judge", tasks: 1, baseline: 0.6, candidate: 0.6, judgeNoise: 0.25, regressed: rare, improved: rare},
		{name: "unchanged, three tasks, noisy judge", tasks: 3, baseline: 1, candidate: 1, judgeNoise: 0.25, regressed: rare, improved: rare},
	} {
		t.Run(w.name, func(t *testing.T) {
			t.Parallel()
			random, verdicts, runs := rand.New(rand.NewPCG(1, 2)), map[contract.Change]float64{}, 0.0
			for range gates {
				pairs := make([]pair, w.tasks)
				d, _ := DefaultRules().settle(pairs, func(wanted []int) error {
					for i := range pairs {
						for p := &pairs[i]; len(p.baseline) < wanted[i]; runs += 2.0 / gates {
							p.baseline, p.candidate = append(p.baseline, w.trial(random, i, 0)), append(p.candidate, w.trial(random, i, 1))
						}
					}
					return nil
				})
				verdicts[d.verdict] += 1.0 / gates
			}
			got := fmt.Sprintf("regressed %.1f%%, improved %.1f%%, %.0f runs", 100*verdicts[contract.ChangeRegressed], 100*verdicts[contract.ChangeImproved], runs)
			outside := func(share float64, bounds [2]float64) bool { return share < bounds[0] || share > bounds[1]+1e-9 }
			if t.Log(w.name + ": " + got); outside(verdicts[contract.ChangeRegressed], w.regressed) || outside(verdicts[contract.ChangeImproved], w.improved) || runs > 100 && w.regressed[0] != 0.6 && w.judgeNoise == 0 {
				t.Error("that is off target")
			}
		})
	}
}

func TestTheRuleForOneTrial(t *testing.T) {
	run := func(passed, of int, judge float64, u contract.Usage) []contract.Trial {
		trial := contract.Trial{Checks: make([]contract.Scored, of), Usage: u}
		for i := range passed {
			trial.Checks[i].Passed = true
		}
		if judge >= 0 || math.IsNaN(judge) {
			trial.JudgeScore = &judge
		}
		return []contract.Trial{trial}
	}
	var none contract.Usage
	cost := func(usd float64) contract.Usage { return contract.Usage{CostUSD: usd} }
	took := func(ms int64) contract.Usage { return contract.Usage{DurationMS: ms} }
	for name, c := range map[string]struct {
		baseline, candidate []contract.Trial
		want                contract.Change
		delta               float64
	}{
		"fewer checks, whatever the judge says": {run(9, 10, 0, none), run(8, 10, 1, none), contract.ChangeRegressed, 0.34},
		"a drop of just the threshold":          {run(1, 1, -1, cost(1)), run(1, 1, -1, cost(1.5)), contract.ChangeNeutral, -0.05},
		"cost is kept within the weight":        {run(1, 1, -1, cost(1)), run(1, 1, -1, cost(9)), contract.ChangeRegressed, -0.1},
		"cheaper counts above 1":                {run(0, 0, -1, cost(1)), run(0, 0, -1, cost(0.5)), contract.ChangeImproved, 0.05},
		"a gain of just the threshold":          {run(1, 1, -1, cost(1)), run(1, 1, -1, cost(0.9)), contract.ChangeNeutral, 0.01},
		"an unreported cost":                    {run(1, 1, -1, cost(1)), run(1, 1, -1, none), contract.ChangeNeutral, 0},
		"a short time":                          {run(1, 1, -1, took(4999)), run(1, 1, -1, took(60_000)), contract.ChangeNeutral, 0},
		"a long time":                           {run(1, 1, -1, took(5000)), run(1, 1, -1, took(60_000)), contract.ChangeRegressed, -0.1},
		"a dropped task":                        {run(1, 1, -1, none), nil, contract.ChangeRegressed, 0},
		"a score that is not finite":            {run(1, 1, 1, none), run(1, 1, math.NaN(), none), contract.ChangeRegressed, 0},
	} {
		rules := DefaultRules()
		rules.Trials = 1
		if d := rules.decide([]pair{{"t", c.baseline, c.candidate}}); d.verdict != c.want || d.tasks[0].Delta != c.delta || d.tasks[0].Candidate > 1 {
			t.Errorf("%s: %s, %+v", name, d.verdict, d.tasks)
		}
	}
}
