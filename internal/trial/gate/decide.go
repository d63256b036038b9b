package gate

import (
	"fmt"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/stats"
)

// decision is what the trials so far show. It is a pure function of them and the rules.
type decision struct {
	// wanted has how many trials each task needs on each side. If none needs more than it has, the rest is final.
	wanted  []int
	verdict contract.Change
	// dropInDoubt is set if a drop was neither confirmed nor dismissed.
	dropInDoubt bool
	reasons     []string
	tasks       []contract.GatedTask
}

// settle calls run until the decision needs no more trials. run extends each pair to the number that is wanted.
func (r Rules) settle(pairs []pair, run func(wanted []int) error) (decision, error) {
	wanted := slices.Repeat([]int{r.Trials}, len(pairs))
	for {
		if err := run(wanted); err != nil {
			return decision{}, err
		}
		d := r.decide(pairs)
		settled := true
		for i, n := range d.wanted {
			if n > wanted[i] {
				wanted[i] = n
				settled = false
			}
		}
		if settled {
			return d, nil
		}
	}
}

// decide judges each task, and then all together. A confirmed drop in either ends the gate at once.
func (r Rules) decide(pairs []pair) decision {
	var d decision
	for _, p := range pairs {
		task, wanted := r.compareTask(p, len(pairs))
		d.tasks = append(d.tasks, task)
		d.wanted = append(d.wanted, wanted)
	}
	if d.anyTask(contract.ChangeRegressed) {
		d.setRegressed(d.taskReasons(contract.ChangeRegressed))
		return d
	}
	// Without a test for noise, a gain counts as it stands.
	suite := comparison{change: contract.ChangeImproved}
	if r.testsForNoise() {
		suite = r.compareSuite(pairs)
		if suite.change == contract.ChangeRegressed {
			d.setRegressed([]string{suite.why})
			return d
		}
		d.adjustWanted(suite)
	}
	d.weighGain(suite, r.MinGain)
	return d
}

func (d *decision) setRegressed(reasons []string) {
	d.verdict = contract.ChangeRegressed
	d.reasons = reasons
	clear(d.wanted)
}

// adjustWanted combines the trials that the suite needs with those that each task needs for itself.
func (d *decision) adjustWanted(suite comparison) {
	forSuite := suite.wanted
	for i, t := range d.tasks {
		// A task in doubt goes first: it may end the gate, with far fewer runs than a round of all tasks.
		if t.Change == contract.ChangeInDoubt && d.wanted[i] > t.Trials {
			forSuite = 0
		}
	}
	for i, t := range d.tasks {
		// Once the suite has improved, the rise of one task needs no more proof.
		if suite.change == contract.ChangeImproved && t.Change != contract.ChangeInDoubt {
			d.wanted[i] = 0
		}
		d.wanted[i] = max(d.wanted[i], forSuite)
	}
}

// weighGain gives the verdict and its reasons when no drop is confirmed.
func (d *decision) weighGain(suite comparison, minGain float64) {
	gain := d.totalGain()
	beyondNoise := suite.change == contract.ChangeImproved || d.anyTask(contract.ChangeImproved)
	d.verdict = contract.ChangeNeutral
	d.dropInDoubt = suite.change == contract.ChangeInDoubt || d.anyTask(contract.ChangeInDoubt)
	d.reasons = d.taskReasons(contract.ChangeInDoubt)
	switch {
	case gain > minGain && beyondNoise:
		d.verdict = contract.ChangeImproved
		d.addReason("the composites add up to a gain of %.3f, above --min-gain %g, and no drop is confirmed",
			gain, minGain)
		d.reasons = append(d.reasons, d.taskReasons(contract.ChangeImproved)...)
	case gain > minGain:
		d.addReason("the composites add up to a gain of %.3f, which does not stand out from noise; "+
			"more --trials can show a smaller change", gain)
	default:
		d.addReason("the composites add up to a change of %+.3f, not above --min-gain %g, and no drop is confirmed",
			gain, minGain)
	}
	if suite.why != "" && (suite.change == contract.ChangeInDoubt || d.verdict == contract.ChangeImproved) {
		d.reasons = append(d.reasons, suite.why)
	}
}

func (d *decision) totalGain() float64 {
	var gain float64
	for _, t := range d.tasks {
		gain += t.Delta
	}
	return stats.Round(gain)
}

func (d *decision) anyTask(change contract.Change) bool {
	return slices.ContainsFunc(d.tasks, func(t contract.GatedTask) bool { return t.Change == change })
}

// taskReasons returns a reason for each task with a kind of change.
func (d *decision) taskReasons(change contract.Change) []string {
	var reasons []string
	for _, t := range d.tasks {
		if t.Change == change {
			reasons = append(reasons, fmt.Sprintf("task %s: %s", t.ID, t.Why))
		}
	}
	return reasons
}

func (d *decision) addReason(format string, args ...any) {
	d.reasons = append(d.reasons, fmt.Sprintf(format, args...))
}
