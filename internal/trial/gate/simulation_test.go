package gate

import (
	"math/rand/v2"
	"slices"
	"testing"

	"skill-publish-verify/contract"
)

// passRates says how often a task passes on each side.
type passRates struct{ baseline, candidate float64 }

// bounds are the least and the most that a share of verdicts may be.
type bounds struct{ least, most float64 }

var rare = bounds{0, 0.05}

func atLeast(share float64) bounds { return bounds{share, 1} }

func (b bounds) allow(share, slack float64) bool {
	return share >= b.least-slack && share <= b.most+slack
}

// scenario is what is true of two sides, and what the gate should make of it.
type scenario struct {
	name  string
	tasks []passRates
	// costNoise is the standard deviation of the cost, and judgeNoise that of a judge, if there is one.
	costNoise, judgeNoise float64

	regressed, improved bounds
	// costly scenarios may take more than maxMeanRuns.
	costly bool
	// quick scenarios are also simulated, on a small sample, without the build tag live.
	quick bool
}

const maxMeanRuns = 100

// alike returns n tasks with the same rates.
func alike(n int, baseline, candidate float64) []passRates {
	return slices.Repeat([]passRates{{baseline, candidate}}, n)
}

// oneChanges returns ten tasks, of which only the first differs between the sides.
func oneChanges(baseline, candidate, others float64) []passRates {
	return append(alike(1, baseline, candidate), alike(9, others, others)...)
}

var scenarios = []scenario{
	{name: "unchanged at 80%", tasks: alike(10, 0.8, 0.8), regressed: rare, improved: rare},
	{name: "unchanged at 90%", tasks: alike(10, 0.9, 0.9), regressed: rare, improved: rare},
	{
		name: "unchanged at 80%, noisy cost", tasks: alike(10, 0.8, 0.8), costNoise: 0.1,
		regressed: rare, improved: rare, quick: true,
	},
	{name: "unchanged at 90%, noisy cost", tasks: alike(10, 0.9, 0.9), costNoise: 0.1, regressed: rare, improved: rare},
	{
		name: "one falls from 90% to 10%", tasks: oneChanges(0.9, 0.1, 0.9),
		regressed: atLeast(0.9), improved: rare, quick: true,
	},
	{
		name: "one falls, noisy cost", tasks: oneChanges(0.9, 0.1, 0.9), costNoise: 0.1,
		regressed: atLeast(0.9), improved: rare,
	},
	{name: "one falls, the others at 80%", tasks: oneChanges(0.9, 0.1, 0.8), regressed: atLeast(0.9), improved: rare},
	{
		name: "all rise from 60% to 90%", tasks: alike(10, 0.6, 0.9),
		regressed: rare, improved: atLeast(0.75), quick: true,
	},
	{
		name: "all rise, noisy cost", tasks: alike(10, 0.6, 0.9), costNoise: 0.1,
		regressed: rare, improved: atLeast(0.75),
	},
	{
		name: "all fall from 90% to 60%", tasks: alike(10, 0.9, 0.6),
		regressed: atLeast(0.6), improved: rare, costly: true,
	},
	{name: "one rises from 10% to 90%", tasks: oneChanges(0.1, 0.9, 0.9), regressed: rare, improved: atLeast(0)},
	{
		name: "unchanged, noisy judge", tasks: alike(10, 0.8, 0.8), costNoise: 0.1, judgeNoise: 0.25,
		regressed: rare, improved: rare, costly: true,
	},
	{
		name: "unchanged, one task, noisy judge", tasks: alike(1, 0.6, 0.6), judgeNoise: 0.25,
		regressed: rare, improved: rare, quick: true,
	},
	{
		name: "unchanged, three tasks, noisy judge", tasks: alike(3, 1, 1), judgeNoise: 0.25,
		regressed: rare, improved: rare,
	},
}

func (s scenario) trial(random *rand.Rand, passRate float64) contract.Trial {
	trial := contract.Trial{
		Checks: []contract.Scored{{Passed: random.Float64() < passRate}},
		Usage:  contract.Usage{CostUSD: 1 + s.costNoise*random.NormFloat64()},
	}
	if s.judgeNoise > 0 {
		trial.JudgeScore = new(max(0, min(1, 0.6+s.judgeNoise*random.NormFloat64())))
	}
	return trial
}

// gate takes one gate to its verdict, and counts the trials that it asked for.
func (s scenario) gate(t *testing.T, random *rand.Rand) (verdict contract.Change, runs int) {
	t.Helper()
	pairs := make([]pair, len(s.tasks))
	decision, err := DefaultRules().settle(pairs, func(wanted []int) error {
		for i, rates := range s.tasks {
			p := &pairs[i]
			for len(p.baseline) < wanted[i] {
				p.baseline = append(p.baseline, s.trial(random, rates.baseline))
				p.candidate = append(p.candidate, s.trial(random, rates.candidate))
				runs += 2
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return decision.verdict, runs
}

// simulate runs so many seeded gates. The shares of their verdicts may miss the bounds by slack.
func (s scenario) simulate(t *testing.T, gates int, slack float64) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	verdicts := map[contract.Change]int{}
	totalRuns := 0
	for range gates {
		verdict, runs := s.gate(t, random)
		verdicts[verdict]++
		totalRuns += runs
	}
	regressed := float64(verdicts[contract.ChangeRegressed]) / float64(gates)
	improved := float64(verdicts[contract.ChangeImproved]) / float64(gates)
	meanRuns := float64(totalRuns) / float64(gates)
	t.Logf("%s: regressed %.2f%%, improved %.2f%%, %.0f runs", s.name, 100*regressed, 100*improved, meanRuns)
	if !s.regressed.allow(regressed, slack) {
		t.Errorf("the share of regressed is outside %+v", s.regressed)
	}
	if !s.improved.allow(improved, slack) {
		t.Errorf("the share of improved is outside %+v", s.improved)
	}
	if meanRuns > maxMeanRuns && !s.costly {
		t.Errorf("a gate takes more than %d runs on average", maxMeanRuns)
	}
}

// TestErrorRatesOfASmallSample catches a decision that has gone badly wrong. TestLiveErrorRates has the exact bounds.
func TestErrorRatesOfASmallSample(t *testing.T) {
	const (
		gates = 100
		slack = 0.06 // two standard errors of a share of 90%
	)
	for _, s := range scenarios {
		if s.quick {
			t.Run(s.name, func(t *testing.T) { s.simulate(t, gates, slack) })
		}
	}
}
