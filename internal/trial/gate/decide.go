package gate

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/stats"
)

// How alpha is shared out. Each look at the data is a chance of a false alarm,
// so the looks before the last get little. The simulation in the tests holds these to alpha.
const (
	// A drop in any one task; this is divided by the number of tasks.
	dropEarly, dropLast = 0.1, 0.55
	// A drop in the suite as a whole.
	suiteDrop = 0.1
	// A rise in any one task, likewise divided.
	riseOfTask = 0.15
	// A rise in the suite as a whole, at each of its two looks.
	suiteRise = 0.4
)

// suspicious, divided by the number of trials, is the p-value up to which a drop gets more of them.
const suspicious = 0.8

// promising is the p-value up to which a rise gets more trials, as at half of it does a drop of the whole suite.
const promising = 0.06

// decision is what the trials so far show. It is a pure function of them and the rules.
type decision struct {
	// wanted has how many trials each task needs on each side. If none needs more, the rest is final.
	wanted  []int
	verdict contract.Change
	// doubt is set if a drop was neither confirmed nor dismissed.
	doubt   bool
	reasons []string
	tasks   []contract.GatedTask
}

func (r Rules) decide(pairs []pair) decision {
	d := decision{verdict: contract.ChangeNeutral}
	var gain float64
	for _, p := range pairs {
		task, wanted := r.compare(p, len(pairs))
		d.tasks, d.wanted, gain = append(d.tasks, task), append(d.wanted, wanted), gain+task.Delta
	}
	gain = stats.Round(gain)
	if d.explain(contract.ChangeRegressed); len(d.reasons) > 0 {
		return d.regressed()
	}
	// With one trial there is no test of the whole, and the sum alone decides.
	whole, why := contract.ChangeImproved, ""
	if r.Trials > 1 {
		var wanted int
		whole, why, wanted = r.compareSuite(pairs)
		for i, t := range d.tasks {
			if t.Change == contract.ChangeInDoubt && d.wanted[i] > t.Trials {
				wanted = 0 // that one task may settle the matter, with far fewer runs
			}
		}
		for i, t := range d.tasks {
			if whole == contract.ChangeImproved && t.Change != contract.ChangeInDoubt {
				d.wanted[i] = 0 // its own rise needs no more proof
			}
			d.wanted[i] = max(d.wanted[i], wanted)
		}
	}
	if whole == contract.ChangeRegressed {
		d.reasons = append(d.reasons, why)
		return d.regressed()
	}
	d.explain(contract.ChangeInDoubt)
	rose := whole == contract.ChangeImproved || d.has(contract.ChangeImproved)
	switch {
	case gain > r.MinGain && rose:
		d.verdict = contract.ChangeImproved
		d.reasons = append(d.reasons, fmt.Sprintf("the composites add up to a gain of %.3f, above --min-gain %g, and no drop is confirmed", gain, r.MinGain))
		d.explain(contract.ChangeImproved)
	case gain > r.MinGain:
		d.reasons = append(d.reasons, fmt.Sprintf("the composites add up to a gain of %.3f, which does not stand out from noise; more --trials can show a smaller change", gain))
	default:
		d.reasons = append(d.reasons, fmt.Sprintf("the composites add up to a change of %+.3f, not above --min-gain %g, and no drop is confirmed", gain, r.MinGain))
	}
	if why != "" && (whole == contract.ChangeInDoubt || d.verdict == contract.ChangeImproved) {
		d.reasons = append(d.reasons, why)
	}
	d.doubt = whole == contract.ChangeInDoubt || d.has(contract.ChangeInDoubt)
	return d
}

func (d decision) regressed() decision {
	d.verdict, d.wanted = contract.ChangeRegressed, make([]int, len(d.tasks))
	return d
}

func (d decision) has(c contract.Change) bool {
	return slices.ContainsFunc(d.tasks, func(t contract.GatedTask) bool { return t.Change == c })
}

// explain gives a reason for each task that changed in some way.
func (d *decision) explain(c contract.Change) {
	for _, t := range d.tasks {
		if t.Change == c {
			d.reasons = append(d.reasons, fmt.Sprintf("task %s: %s", t.ID, t.Why))
		}
	}
}

// drop words how the candidate falls short by more than the rules allow, if it does, and gives the least p-value of that.
func (r Rules) drop(composite, checks []stats.Stratum) (words string, p float64) {
	mean := func(strata []stats.Stratum, of func(stats.Stratum) float64) float64 {
		var sum float64
		for _, s := range strata {
			sum += of(s)
		}
		return stats.Round(sum / float64(len(strata)))
	}
	var parts []string
	p = 1
	if mean(checks, change) < 0 && !r.AllowCheckDrop {
		p, _ = stats.Permutation(checks...)
		parts = append(parts, fmt.Sprintf("passed checks fell from %.0f%% to %.0f%%",
			100*mean(checks, func(s stats.Stratum) float64 { return stats.Mean(s.A) }), 100*mean(checks, func(s stats.Stratum) float64 { return stats.Mean(s.B) })))
	}
	if fall := -mean(composite, change); fall > r.MaxDrop {
		lower, _ := stats.Permutation(composite...)
		p, parts = min(p, lower), append(parts, fmt.Sprintf("the composite fell by %.3f, more than --max-drop %g", fall, r.MaxDrop))
	}
	return strings.Join(parts, ", and "), p
}

// compare judges one of a number of tasks, and says how many trials it needs.
func (r Rules) compare(p pair, tasks int) (t contract.GatedTask, wanted int) {
	s, n := r.score(p), min(len(p.baseline), len(p.candidate))
	t = contract.GatedTask{ID: p.id, Change: contract.ChangeRegressed, Trials: n}
	if n == 0 {
		t.Why = "it was dropped: one side has no run of it"
		return t, n
	}
	if delta := change(s.composite); math.IsNaN(delta) || math.IsInf(delta, 0) {
		t.Why = "its score is not a finite number"
		return t, n
	}
	shown := func(composites []float64) float64 { return stats.Round(max(0, min(1, stats.Mean(composites)))) }
	t.Baseline, t.Candidate, t.Delta = shown(s.composite.A), shown(s.composite.B), change(s.composite)

	more, last, level := min(n+r.Trials, r.limit()), n >= r.limit(), r.Alpha/float64(tasks)
	dropLevel := level * dropEarly
	if last {
		dropLevel = level * dropLast
	}
	dropped, pDrop := r.drop([]stats.Stratum{s.composite}, []stats.Stratum{s.checks})
	_, pRise := stats.Permutation(s.composite)
	evidence := func(p float64) string {
		if r.Trials == 1 {
			return ""
		}
		return fmt.Sprintf(" (%d trials a side, p = %.2g)", n, p)
	}
	rise := fmt.Sprintf("the composite rose by %.3f%s", t.Delta, evidence(pRise))
	switch {
	case dropped != "" && (r.Trials == 1 || pDrop <= dropLevel):
		t.Why = dropped + evidence(pDrop)
	// A drop stays suspicious while it keeps up with the trials: at first any does, and later only a clear one.
	case dropped != "" && (pDrop <= suspicious/float64(n) || n == r.Trials && !last):
		t.Change, t.Why = contract.ChangeInDoubt, dropped+evidence(pDrop)+", which is neither confirmed nor dismissed"
		return t, more
	case t.Delta > r.MinGain && (r.Trials == 1 || pRise <= level*riseOfTask):
		t.Change, t.Why = contract.ChangeImproved, rise
	case t.Delta > max(r.MinGain, r.MaxDrop) && pRise <= promising && !last:
		t.Change, t.Why = contract.ChangeNeutral, rise+", which may be noise"
		return t, more
	case r.Trials > 1 && (dropped != "" || t.Delta > r.MinGain):
		t.Change, t.Why = contract.ChangeNeutral, "the difference is within noise"
	default:
		t.Change, t.Why = contract.ChangeNeutral, "no change beyond the thresholds"
	}
	return t, n
}

// compareSuite tests all tasks together, for a change that is too small to see in any one. It uses
// only the trials that every task got: the extra ones went to unlucky tasks, and would flatter the candidate.
func (r Rules) compareSuite(pairs []pair) (c contract.Change, why string, wanted int) {
	for _, n := range slices.Compact([]int{r.Trials, min(2*r.Trials, r.limit())}) {
		var composite, checks []stats.Stratum
		var gain float64
		for _, p := range pairs {
			if len(p.baseline) < n {
				return contract.ChangeNeutral, "", n
			}
			s := r.score(pair{p.id, p.baseline[:n], p.candidate[:n]})
			composite, checks, gain = append(composite, s.composite), append(checks, s.checks), gain+change(s.composite)
		}
		dropped, pDrop := r.drop(composite, checks)
		_, pRise := stats.Permutation(composite...)
		evidence := func(p float64) string { return fmt.Sprintf(" (%d trials a side, p = %.2g)", n, p) }
		switch {
		case dropped != "" && pDrop <= r.Alpha*suiteDrop && len(pairs) > 1:
			return contract.ChangeRegressed, "over all tasks, " + dropped + evidence(pDrop), n
		case dropped != "" && pDrop <= promising/2 && len(pairs) > 1:
			c, why = contract.ChangeInDoubt, "over all tasks, "+dropped+evidence(pDrop)+", which is neither confirmed nor dismissed"
		case pRise <= r.Alpha*suiteRise:
			return contract.ChangeImproved, "over all tasks, the rise stands out from noise" + evidence(pRise), n
		case pRise <= promising && gain > r.MinGain:
			c, why = contract.ChangeNeutral, ""
		default:
			return contract.ChangeNeutral, "", n
		}
	}
	return c, why, 0
}

// settle gets trials from run until the decision needs no more. run extends each pair to the number wanted.
func (r Rules) settle(pairs []pair, run func(wanted []int) error) (decision, error) {
	wanted := slices.Repeat([]int{r.Trials}, len(pairs))
	for {
		if err := run(wanted); err != nil {
			return decision{}, err
		}
		d, settled := r.decide(pairs), true
		for i, n := range d.wanted {
			if n > wanted[i] {
				wanted[i], settled = n, false
			}
		}
		if settled {
			return d, nil
		}
	}
}

// trialsToConfirm is the least number of trials at which the starkest drop in one of so many tasks is confirmed.
func (r Rules) trialsToConfirm(tasks int) int {
	for n := 2; ; n++ {
		if p, _ := stats.Permutation(stats.Stratum{A: slices.Repeat([]float64{1}, n), B: make([]float64, n)}); p <= r.Alpha*dropLast/float64(tasks) {
			return n
		}
	}
}
