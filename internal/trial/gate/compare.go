package gate

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/stats"
)

// The share of Rules.Alpha that each test gets. Every look at the data is another chance of a false alarm,
// so the looks before the last get little. The simulation in the tests checks that together they keep to alpha.
const (
	// These are for one task, and are divided by the number of tasks.
	taskDropEarlyShare = 0.1
	taskDropLastShare  = 0.55
	taskRiseShare      = 0.15

	// These are for all tasks together, at each of two looks.
	suiteDropShare = 0.1
	suiteRiseShare = 0.4
)

// The p-values up to which a change that is not confirmed is worth more trials.
const (
	// retryTaskDropP is divided by the number of trials so far, so that a drop must grow clearer to stay in doubt.
	retryTaskDropP  = 0.8
	retrySuiteDropP = 0.03
	retryRiseP      = 0.06
)

const stillInDoubt = ", which is neither confirmed nor dismissed"

// comparison is what the trials so far show of one task, or of all together.
type comparison struct {
	change contract.Change
	why    string
	// wanted is the number of trials that it needs on each side. It is final if there are that many already.
	wanted int
}

// drop says whether the candidate falls short by more than the rules allow.
type drop struct {
	// description is "" if it does not.
	description string
	// p is the least p-value of the ways in which it does.
	p float64
}

func (d drop) found() bool { return d.description != "" }

// findDrop looks for a drop in one task, or in the mean of several.
func (r Rules) findDrop(tasks ...scores) drop {
	var composites, checks []stats.Stratum
	for _, s := range tasks {
		composites = append(composites, s.composite)
		checks = append(checks, s.checks)
	}
	var parts []string
	p := 1.0
	if meanOverTasks(checks, delta) < 0 && !r.AllowCheckDrop {
		p, _ = stats.Permutation(checks...)
		parts = append(parts, fmt.Sprintf("passed checks fell from %.0f%% to %.0f%%",
			100*meanOverTasks(checks, baselineMean), 100*meanOverTasks(checks, candidateMean)))
	}
	if fall := -meanOverTasks(composites, delta); fall > r.MaxDrop {
		pComposite, _ := stats.Permutation(composites...)
		p = min(p, pComposite)
		parts = append(parts, fmt.Sprintf("the composite fell by %.3f, more than --max-drop %g", fall, r.MaxDrop))
	}
	return drop{description: strings.Join(parts, ", and "), p: p}
}

// evidence returns the end of a reason, which says what it rests on.
func (r Rules) evidence(trials int, p float64) string {
	if !r.testsForNoise() {
		return ""
	}
	return fmt.Sprintf(" (%d trials a side, p = %.2g)", trials, p)
}

// compareTask judges one of taskCount tasks, and says how many trials it needs on each side.
func (r Rules) compareTask(p pair, taskCount int) (t contract.GatedTask, wanted int) {
	trials := min(len(p.baseline), len(p.candidate))
	t = contract.GatedTask{ID: p.id, Trials: trials}
	s := r.score(p)
	gain := delta(s.composite)
	var c comparison
	switch {
	case trials == 0:
		c = comparison{contract.ChangeRegressed, "it was dropped: one side has no run of it", trials}
	case math.IsNaN(gain) || math.IsInf(gain, 0):
		c = comparison{contract.ChangeRegressed, "its score is not a finite number", trials}
	default:
		t.Baseline = stats.Round(clamp(baselineMean(s.composite), 0, 1))
		t.Candidate = stats.Round(clamp(candidateMean(s.composite), 0, 1))
		t.Delta = gain
		c = r.compareScores(s, trials, taskCount)
		t.Direction, t.Seen = r.describe(p, s, c.change)
	}
	t.Change = c.change
	t.Why = c.why
	return t, c.wanted
}

// compareScores tests the scores of one task for a drop, and then for a rise.
func (r Rules) compareScores(s scores, trials, taskCount int) comparison {
	alpha := r.Alpha / float64(taskCount)
	isLastLook := trials >= r.trialLimit()
	moreTrials := min(trials+r.Trials, r.trialLimit())

	d := r.findDrop(s)
	if d.found() {
		dropAlpha := alpha * taskDropEarlyShare
		if isLastLook {
			dropAlpha = alpha * taskDropLastShare
		}
		why := d.description + r.evidence(trials, d.p)
		if !r.testsForNoise() || d.p <= dropAlpha {
			return comparison{contract.ChangeRegressed, why, trials}
		}
		// After the first round any drop gets more trials, and after a later one only a clear drop.
		isFirstLook := trials == r.Trials
		if isFirstLook && !isLastLook || d.p <= retryTaskDropP/float64(trials) {
			return comparison{contract.ChangeInDoubt, why + stillInDoubt, moreTrials}
		}
	}

	gain := delta(s.composite)
	_, pRise := stats.Permutation(s.composite)
	rose := fmt.Sprintf("the composite rose by %.3f%s", gain, r.evidence(trials, pRise))
	switch {
	case gain > r.MinGain && (!r.testsForNoise() || pRise <= alpha*taskRiseShare):
		return comparison{contract.ChangeImproved, rose, trials}
	case gain > max(r.MinGain, r.MaxDrop) && pRise <= retryRiseP && !isLastLook:
		return comparison{contract.ChangeNeutral, rose + ", which may be noise", moreTrials}
	case r.testsForNoise() && (d.found() || gain > r.MinGain):
		return comparison{contract.ChangeNeutral, "the difference is within noise", trials}
	default:
		return comparison{contract.ChangeNeutral, "no change beyond the thresholds", trials}
	}
}

// compareSuite tests all tasks together, for a change that is too small to see in any one.
// It looks at the first round of trials and, if that leaves the matter open, at the first two.
// It uses only trials that every task got: the extra ones went to unlucky tasks, and would flatter the candidate.
func (r Rules) compareSuite(pairs []pair) comparison {
	var c comparison
	for _, trials := range slices.Compact([]int{r.Trials, min(2*r.Trials, r.trialLimit())}) {
		if slices.ContainsFunc(pairs, func(p pair) bool { return len(p.baseline) < trials }) {
			return comparison{change: contract.ChangeNeutral, wanted: trials}
		}
		var final bool
		c, final = r.lookAtSuite(pairs, trials)
		if final {
			break
		}
	}
	return c
}

// lookAtSuite tests the first trials of all tasks together. The result is final unless more trials could change it.
func (r Rules) lookAtSuite(pairs []pair, trials int) (c comparison, final bool) {
	var tasks []scores
	var composites []stats.Stratum
	var gain float64
	for _, p := range pairs {
		s := r.score(p.firstTrials(trials))
		tasks = append(tasks, s)
		composites = append(composites, s.composite)
		gain += delta(s.composite)
	}
	// A drop in a single task has been tested by compareTask.
	if d := r.findDrop(tasks...); d.found() && len(pairs) > 1 {
		why := "over all tasks, " + d.description + r.evidence(trials, d.p)
		if d.p <= r.Alpha*suiteDropShare {
			return comparison{contract.ChangeRegressed, why, trials}, true
		}
		if d.p <= retrySuiteDropP {
			return comparison{contract.ChangeInDoubt, why + stillInDoubt, trials}, false
		}
	}
	_, pRise := stats.Permutation(composites...)
	if pRise <= r.Alpha*suiteRiseShare {
		why := "over all tasks, the rise stands out from noise" + r.evidence(trials, pRise)
		return comparison{contract.ChangeImproved, why, trials}, true
	}
	promising := pRise <= retryRiseP && gain > r.MinGain
	return comparison{change: contract.ChangeNeutral, wanted: trials}, !promising
}

// trialsToConfirm returns how many trials it takes to confirm that one of taskCount tasks
// fell from always passing to always failing.
func (r Rules) trialsToConfirm(taskCount int) int {
	alpha := r.Alpha * taskDropLastShare / float64(taskCount)
	for n := 2; ; n++ {
		totalDrop := stats.Stratum{A: slices.Repeat([]float64{1}, n), B: make([]float64, n)}
		if p, _ := stats.Permutation(totalDrop); p <= alpha {
			return n
		}
	}
}
