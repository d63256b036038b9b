package report

import (
	"testing"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/tty"
)

func TestTheGatesRowsFitTheTerminal(t *testing.T) {
	g := Gate{Tasks: []contract.GatedTask{
		// An earlier release stored no more than the change.
		{ID: "old", Baseline: 1, Delta: -1, Trials: 3, Change: contract.ChangeInDoubt},
		{
			ID: "größe", Candidate: 1, Delta: 1, Trials: 3, Change: contract.ChangeNeutral,
			Direction: contract.DirectionRose, Seen: "0 of 3 to 3 of 3; too few trials to be sure",
		},
	}}
	const start = `TASK   BASELINE  CANDIDATE  DELTA   TRIALS  CHANGE
old    1.000     0.000      -1.000  3       in doubt
größe  0.000     1.000      +1.000  3       rose`
	for width, end := range map[int]string{
		0:  ", 0 of 3 to 3 of 3; too few trials to be sure\n",
		93: ", 0 of 3 to 3 of 3; too few trials to be sure\n",
		92: "\n  0 of 3 to 3 of 3; too few trials to be sure\n",
	} {
		if got := g.taskTable(tty.Palette{}, width); got != start+end {
			t.Errorf("at a width of %d:\n%s", width, got)
		}
	}
}
