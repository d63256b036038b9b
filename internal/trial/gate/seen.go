package gate

import (
	"fmt"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/stats"
	"skill-publish-verify/internal/trial/task"
)

// noticeable is how far a composite must move to be said to rise or fall, if no rule makes it a change.
// Costs alone move every composite a little.
const noticeable = 0.05

// describe says what a task's trials showed, for its row in a report. The verdict does not depend on it.
func (r Rules) describe(p pair, s scores, change contract.Change) (contract.Direction, string) {
	direction := r.direction(s, change)
	seen := r.whatMoved(p, s, direction)
	if caveat := r.whyNotCounted(s, change, direction); caveat != "" {
		seen += "; " + caveat
	}
	return direction, seen
}

func (r Rules) direction(s scores, change contract.Change) contract.Direction {
	gain := delta(s.composite)
	switch {
	case change == contract.ChangeImproved:
		return contract.DirectionRose
	case r.findDrop(s).found() || gain < -noticeable:
		return contract.DirectionFell
	case gain > noticeable:
		return contract.DirectionRose
	default:
		return contract.DirectionLevel
	}
}

// whatMoved gives the passes on each side. Where those do not account for the direction, it adds what does.
func (r Rules) whatMoved(p pair, s scores, direction contract.Direction) string {
	before := task.CountPassed(p.baseline)
	after := task.CountPassed(p.candidate)
	passes := fmt.Sprintf("%d of %d to %d of %d", before, len(p.baseline), after, len(p.candidate))
	if before == after {
		passes = fmt.Sprintf("%d of %d passed on each side", before, len(p.baseline))
	}
	switch {
	case direction == contract.DirectionRose && after <= before:
		return r.largestPart(p, s, 1) + ", " + passes
	case direction == contract.DirectionFell && after >= before:
		return r.largestPart(p, s, -1) + ", " + passes
	default:
		return passes
	}
}

// largestPart names the part of the composite that moved it most: up for a sign of 1, and down for -1.
func (r Rules) largestPart(p pair, s scores, sign float64) string {
	judge := stats.Stratum{A: judgeScores(p.baseline), B: judgeScores(p.candidate)}
	byChecks := sign * delta(s.checks)
	byJudge := 0.0
	if len(judge.A) > 0 && len(judge.B) > 0 {
		weight := r.forTask(p).JudgeWeight
		byChecks *= 1 - weight
		byJudge = sign * weight * delta(judge)
	}
	byCost := sign*delta(s.composite) - byChecks - byJudge
	// Fewer passed checks are a drop by themselves, whatever their weight.
	checksDropped := sign < 0 && delta(s.checks) < 0 && !r.AllowCheckDrop
	switch {
	case checksDropped || byChecks >= max(byJudge, byCost):
		return fmt.Sprintf("checks %.0f%% to %.0f%%", 100*baselineMean(s.checks), 100*candidateMean(s.checks))
	case byJudge >= byCost:
		return fmt.Sprintf("judge %.2f to %.2f", baselineMean(judge), candidateMean(judge))
	case sign > 0:
		return "lower cost"
	default:
		return "higher cost"
	}
}

// whyNotCounted says why a rise or a fall is not the task's change. It returns "" if it is, or if there is none.
func (r Rules) whyNotCounted(s scores, change contract.Change, direction contract.Direction) string {
	const tooFew = "too few trials to be sure"
	rose := direction == contract.DirectionRose
	switch {
	case change == contract.ChangeInDoubt:
		return tooFew
	case change != contract.ChangeNeutral || direction == contract.DirectionLevel:
		return ""
	case rose && delta(s.composite) <= r.MinGain:
		return "not above --min-gain"
	case !rose && !r.findDrop(s).found():
		return "within --max-drop"
	case rose && riseIsOpen(s):
		return tooFew
	default:
		return "within noise"
	}
}

// riseIsOpen reports whether a rise is so clear that a drop like it would be in doubt.
func riseIsOpen(s scores) bool {
	_, p := stats.Permutation(s.composite)
	return p <= retryTaskDropP/float64(len(s.composite.A))
}

func judgeScores(trials []contract.Trial) []float64 {
	var values []float64
	for _, t := range trials {
		if t.JudgeScore != nil {
			values = append(values, *t.JudgeScore)
		}
	}
	return values
}
