package gate

import (
	"math"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/stats"
)

// Rules are the weights and thresholds of a gate.
type Rules struct {
	Trials    int `json:"trials"`
	MaxTrials int `json:"max_trials"`
	// JudgeWeight is the judge's share of the base score; the checks have the rest.
	JudgeWeight float64 `json:"judge_weight"`
	CostWeight  float64 `json:"cost_weight"`
	// MinDuration is how long both sides must take for time to count as a cost.
	MinDuration time.Duration `json:"min_duration_ns"`
	// MaxDrop is how far a task's composite may fall, and MinGain how far their sum must rise.
	MaxDrop float64 `json:"max_drop"`
	MinGain float64 `json:"min_gain"`
	// AllowCheckDrop leaves fewer passed checks to count only through the composite.
	AllowCheckDrop bool `json:"allow_check_drop"`
	// Alpha bounds how often an unchanged configuration is called regressed, and how often improved.
	Alpha float64 `json:"alpha"`
}

// DefaultRules returns the rules for which the error rates in the manual were measured.
func DefaultRules() Rules {
	return Rules{Trials: 3, MaxTrials: 12, JudgeWeight: 0.4, CostWeight: 0.1, MinDuration: 5 * time.Second, MaxDrop: 0.05, MinGain: 0.01, Alpha: 0.05}
}

func (r Rules) check() error {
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

// limit is the most trials that a task gets on one side.
func (r Rules) limit() int {
	if r.Trials == 1 {
		return 1
	}
	return max(r.Trials, r.MaxTrials)
}

// pair is a task's trials on both sides.
type pair struct {
	id                  string
	baseline, candidate []contract.Trial
}

// scores are those of a pair's trials, with the baseline as A and the candidate as B.
type scores struct {
	composite stats.Stratum
	// checks has the share of them that passed.
	checks stats.Stratum
}

// measures are the costs of a trial.
func measures(u contract.Usage) [4]float64 {
	return [...]float64{u.CostUSD, float64(u.InputTokens + u.OutputTokens), float64(u.ToolCalls), float64(u.DurationMS)}
}

const timeMeasure = 3

// score computes the composites. Each trial's costs, the baseline's own too, are
// taken against the baseline's mean, so that noise in them falls on both sides alike.
func (r Rules) score(p pair) (s scores) {
	usual, theirs := meanMeasures(p.baseline), meanMeasures(p.candidate)
	if least := float64(r.MinDuration.Milliseconds()); usual[timeMeasure] < least || theirs[timeMeasure] < least {
		usual[timeMeasure] = 0
	}
	of := func(trials []contract.Trial) (composites, shares []float64) {
		for _, t := range trials {
			var ratios []float64
			for i, value := range measures(t.Usage) {
				if value > 0 && usual[i] > 0 && theirs[i] > 0 {
					ratios = append(ratios, value/usual[i])
				}
			}
			composite := r.base(t)
			if len(ratios) > 0 {
				composite += r.CostWeight * max(-1, min(1, 1-stats.Mean(ratios)))
			}
			composites, shares = append(composites, composite), append(shares, checkShare(t))
		}
		return composites, shares
	}
	s.composite.A, s.checks.A = of(p.baseline)
	s.composite.B, s.checks.B = of(p.candidate)
	return s
}

// meanMeasures leaves out the trials that did not report a measure.
func meanMeasures(trials []contract.Trial) (means [4]float64) {
	for i := range means {
		var reported []float64
		for _, t := range trials {
			if value := measures(t.Usage)[i]; value > 0 {
				reported = append(reported, value)
			}
		}
		means[i] = stats.Mean(reported)
	}
	return means
}

func (r Rules) base(t contract.Trial) float64 {
	if t.JudgeScore == nil {
		return checkShare(t)
	}
	return (1-r.JudgeWeight)*checkShare(t) + r.JudgeWeight**t.JudgeScore
}

func checkShare(t contract.Trial) float64 {
	passed := 0
	for _, c := range t.Checks {
		if c.Passed {
			passed++
		}
	}
	if passed == len(t.Checks) {
		return 1
	}
	return float64(passed) / float64(len(t.Checks))
}

// change is how much the candidate's mean lies above the baseline's.
func change(s stats.Stratum) float64 { return stats.Round(stats.Mean(s.B) - stats.Mean(s.A)) }
