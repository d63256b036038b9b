package gate

import (
	"math"
	"time"

	"skill-publish-verify/contract"
)

// Rules are the weights and thresholds of a gate.
type Rules struct {
	// Trials is how many each task gets on each side at first. One whose result is unclear gets up to MaxTrials.
	Trials    int `json:"trials"`
	MaxTrials int `json:"max_trials"`
	// JudgeWeight is the judge's share of the base score; the checks have the rest. A task may set its own.
	JudgeWeight float64 `json:"judge_weight"`
	// CostWeight is the most that a trial's cost adds to the base score, or takes from it, to make the composite.
	CostWeight float64 `json:"cost_weight"`
	// MinDuration is how long both sides must take for time to count as a cost.
	MinDuration time.Duration `json:"min_duration_ns"`
	// MaxDrop is how far a task's composite may fall, and MinGain how far their sum must rise.
	MaxDrop float64 `json:"max_drop"`
	MinGain float64 `json:"min_gain"`
	// AllowCheckDrop keeps a fall in passed checks from being a regression by itself. It still lowers the composite.
	AllowCheckDrop bool `json:"allow_check_drop"`
	// Alpha bounds how often an unchanged configuration is called regressed, and how often improved.
	Alpha float64 `json:"alpha"`
}

// DefaultRules returns the rules for which the error rates in the manual were measured.
func DefaultRules() Rules {
	return Rules{
		Trials:      3,
		MaxTrials:   12,
		JudgeWeight: 0.4,
		CostWeight:  0.1,
		MinDuration: 5 * time.Second,
		MaxDrop:     0.05,
		MinGain:     0.01,
		Alpha:       0.05,
	}
}

func (r Rules) validate() error {
	within := func(v, low, high float64) bool { return v >= low && v <= high } // false for NaN
	var problem string
	switch {
	case r.Trials < 1 || r.Trials > 100 || r.MaxTrials < 1 || r.MaxTrials > 100:
		problem = "--trials and --max-trials must be from 1 to 100"
	case !within(r.JudgeWeight, 0, 1) || !within(r.CostWeight, 0, 1):
		problem = "--judge-weight and --cost-weight must be from 0 to 1"
	case !within(r.MaxDrop, 0, math.MaxFloat64) || !within(r.MinGain, 0, math.MaxFloat64):
		problem = "--max-drop and --min-gain must be 0 or more"
	case !within(r.Alpha, 1e-9, 0.5):
		problem = "--alpha must be above 0, and 0.5 at most"
	default:
		return nil
	}
	return contract.Errorf(contract.CodeUsage, "%s", problem)
}

// trialLimit is the most trials that a task gets on one side.
func (r Rules) trialLimit() int {
	if r.Trials == 1 {
		return 1
	}
	return max(r.Trials, r.MaxTrials)
}

// testsForNoise reports whether there are trials enough for a test. With one, the thresholds alone decide.
func (r Rules) testsForNoise() bool { return r.Trials > 1 }
