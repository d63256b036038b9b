package gate

import (
	"skill-publish-verify/contract"
	"skill-publish-verify/internal/stats"
)

// pair is a task's trials on both sides.
type pair struct {
	id                  string
	baseline, candidate []contract.Trial
	// judgeWeight is the task's own, if it has one.
	judgeWeight *float64
}

// firstTrials returns the pair with only the first n trials of each side.
func (p pair) firstTrials(n int) pair {
	p.baseline = p.baseline[:n]
	p.candidate = p.candidate[:n]
	return p
}

// scores has two scores for each trial of a pair, with the baseline as A and the candidate as B.
type scores struct {
	// composite combines the checks, the judge's score and the cost.
	composite stats.Stratum
	// checks is the share of the checks that passed.
	checks stats.Stratum
}

// The measures of what a trial cost.
const (
	measureUSD = iota
	measureTokens
	measureToolCalls
	measureMilliseconds
	measureCount
)

// costs has a value for each measure, which is 0 if the agent did not report it.
type costs [measureCount]float64

func costsOf(u contract.Usage) costs {
	return costs{
		measureUSD:          u.CostUSD,
		measureTokens:       float64(u.InputTokens + u.OutputTokens),
		measureToolCalls:    float64(u.ToolCalls),
		measureMilliseconds: float64(u.DurationMS),
	}
}

// meanCosts averages each measure over the trials that reported it.
func meanCosts(trials []contract.Trial) costs {
	var means costs
	for measure := range means {
		var reported []float64
		for _, t := range trials {
			if value := costsOf(t.Usage)[measure]; value > 0 {
				reported = append(reported, value)
			}
		}
		means[measure] = stats.Mean(reported)
	}
	return means
}

// forTask returns the rules with the task's own weight for the judge, if it has one.
func (r Rules) forTask(p pair) Rules {
	if p.judgeWeight != nil {
		r.JudgeWeight = *p.judgeWeight
	}
	return r
}

func (r Rules) score(p pair) scores {
	r = r.forTask(p)
	reference := r.referenceCosts(p)
	var s scores
	for _, t := range p.baseline {
		s.composite.A = append(s.composite.A, r.composite(t, reference))
		s.checks.A = append(s.checks.A, checkShare(t))
	}
	for _, t := range p.candidate {
		s.composite.B = append(s.composite.B, r.composite(t, reference))
		s.checks.B = append(s.checks.B, checkShare(t))
	}
	return s
}

// referenceCosts returns the baseline's mean costs, with 0 for each measure that is not to be compared.
// The baseline's own trials are measured against them too, so that noise in costs affects both sides alike.
func (r Rules) referenceCosts(p pair) costs {
	reference := meanCosts(p.baseline)
	candidate := meanCosts(p.candidate)
	minTime := float64(r.MinDuration.Milliseconds())
	if reference[measureMilliseconds] < minTime || candidate[measureMilliseconds] < minTime {
		reference[measureMilliseconds] = 0
	}
	for measure, mean := range candidate {
		if mean == 0 {
			reference[measure] = 0
		}
	}
	return reference
}

// composite is the base score, raised for a trial that cost less than the reference and lowered for one that cost more.
func (r Rules) composite(t contract.Trial, reference costs) float64 {
	var ratios []float64
	for measure, value := range costsOf(t.Usage) {
		if value > 0 && reference[measure] > 0 {
			ratios = append(ratios, value/reference[measure])
		}
	}
	if len(ratios) == 0 {
		return r.baseScore(t)
	}
	saving := clamp(1-stats.Mean(ratios), -1, 1)
	return r.baseScore(t) + r.CostWeight*saving
}

func (r Rules) baseScore(t contract.Trial) float64 {
	if t.JudgeScore == nil {
		return checkShare(t)
	}
	judgeScore := *t.JudgeScore
	return (1-r.JudgeWeight)*checkShare(t) + r.JudgeWeight*judgeScore
}

// checkShare is the share of a trial's checks that passed, or 1 if it has none.
func checkShare(t contract.Trial) float64 {
	if len(t.Checks) == 0 {
		return 1
	}
	passed := 0
	for _, c := range t.Checks {
		if c.Passed {
			passed++
		}
	}
	return float64(passed) / float64(len(t.Checks))
}

func clamp(value, low, high float64) float64 { return max(low, min(high, value)) }

func baselineMean(s stats.Stratum) float64 { return stats.Mean(s.A) }

func candidateMean(s stats.Stratum) float64 { return stats.Mean(s.B) }

// delta is how far the candidate's mean lies above the baseline's.
func delta(s stats.Stratum) float64 { return stats.Round(candidateMean(s) - baselineMean(s)) }

// meanOverTasks averages a value that each task's stratum gives.
func meanOverTasks(strata []stats.Stratum, value func(stats.Stratum) float64) float64 {
	var sum float64
	for _, s := range strata {
		sum += value(s)
	}
	return stats.Round(sum / float64(len(strata)))
}
