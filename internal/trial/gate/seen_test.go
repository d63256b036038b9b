package gate

import (
	"math"
	"slices"
	"testing"

	"skill-publish-verify/contract"
)

// passes returns trials of one check each, of which so many passed.
func passes(passed, of int) []contract.Trial {
	return slices.Concat(
		slices.Repeat([]contract.Trial{passing(1, 1)}, passed),
		slices.Repeat([]contract.Trial{passing(0, 1)}, of-passed))
}

func TestWhatWasSeen(t *testing.T) {
	thrice := func(trial ...contract.Trial) []contract.Trial { return slices.Repeat(trial, 3) }
	pass := passing(1, 1)
	const tooFew = "; too few trials to be sure"
	for _, c := range []struct {
		baseline, candidate []contract.Trial
		adjust              func(*Rules)
		change              contract.Change
		want                string
	}{
		{passes(0, 3), passes(3, 3), nil, contract.ChangeNeutral, "rose, 0 of 3 to 3 of 3" + tooFew},
		{passes(1, 3), passes(3, 3), nil, contract.ChangeNeutral, "rose, 1 of 3 to 3 of 3" + tooFew},
		{passes(3, 3), passes(0, 3), nil, contract.ChangeInDoubt, "fell, 3 of 3 to 0 of 3" + tooFew},
		{passes(0, 6), passes(6, 6), nil, contract.ChangeImproved, "rose, 0 of 6 to 6 of 6"},
		{passes(6, 6), passes(0, 6), nil, contract.ChangeRegressed, "fell, 6 of 6 to 0 of 6"},
		{passes(5, 6), passes(4, 6), nil, contract.ChangeNeutral, "fell, 5 of 6 to 4 of 6; within noise"},
		{passes(4, 6), passes(5, 6), nil, contract.ChangeNeutral, "rose, 4 of 6 to 5 of 6; within noise"},
		{passes(2, 3), passes(2, 3), nil, contract.ChangeNeutral, "level, 2 of 3 passed on each side"},
		{
			thrice(passing(1, 4)), thrice(passing(3, 4)), nil,
			contract.ChangeNeutral, "rose, checks 25% to 75%, 0 of 3 passed on each side" + tooFew,
		},
		{
			thrice(judged(pass, 1)...), thrice(judged(pass, 0.6)...), nil,
			contract.ChangeInDoubt, "fell, judge 1.00 to 0.60, 3 of 3 passed on each side" + tooFew,
		},
		{
			thrice(judged(passing(9, 10), 0)...), thrice(judged(passing(8, 10), 1)...), nil,
			contract.ChangeInDoubt, "fell, checks 90% to 80%, 0 of 3 passed on each side" + tooFew,
		},
		{
			thrice(costing(pass, 1)...), thrice(costing(pass, 2)...), nil,
			contract.ChangeInDoubt, "fell, higher cost, 3 of 3 passed on each side" + tooFew,
		},
		{
			thrice(costing(pass, 1)...), thrice(costing(pass, 0.8)...), nil,
			contract.ChangeNeutral, "level, 3 of 3 passed on each side",
		},
		{
			costing(pass, 1), costing(pass, 0.8), func(r *Rules) { r.Trials = 1 },
			contract.ChangeImproved, "rose, lower cost, 1 of 1 passed on each side",
		},
		{
			passes(0, 3), passes(3, 3), func(r *Rules) { r.MinGain = 2 },
			contract.ChangeNeutral, "rose, 0 of 3 to 3 of 3; not above --min-gain",
		},
		{
			thrice(pass), thrice(passing(3, 4)), allowDrops,
			contract.ChangeNeutral, "fell, 3 of 3 to 0 of 3; within --max-drop",
		},
		{passes(3, 3), nil, nil, contract.ChangeRegressed, ", "},
		{judged(pass, 1), judged(pass, math.NaN()), nil, contract.ChangeRegressed, ", "},
	} {
		rules := DefaultRules()
		if c.adjust != nil {
			c.adjust(&rules)
		}
		task, _ := rules.compareTask(pair{baseline: c.baseline, candidate: c.candidate}, 1)
		if got := string(task.Direction) + ", " + task.Seen; got != c.want || task.Change != c.change {
			t.Errorf("got %s, %q; want %s, %q", task.Change, got, c.change, c.want)
		}
	}
}

func allowDrops(r *Rules) {
	r.AllowCheckDrop = true
	r.MaxDrop = 0.5
}
