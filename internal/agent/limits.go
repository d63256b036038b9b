package agent

import (
	"cmp"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
)

// limitsKey is where a job remembers the limits that were changed on a resume.
const limitsKey = "agent limits"

// limits are contract.AgentLimits with the defaults filled in. A cost or a timeout of 0 is none.
type limits struct {
	budget, maxCost        float64
	timeout, rateLimitWait time.Duration
	timeoutGiven           bool
	timeoutRetries         int
	concurrency            int
}

func resolve(l contract.AgentLimits) limits {
	return limits{
		budget: or(l.Budget, 1), maxCost: or(l.MaxCost, 0),
		timeout: or(l.Timeout, 10*time.Minute), timeoutGiven: l.Timeout != nil, timeoutRetries: or(l.TimeoutRetries, 1),
		rateLimitWait: or(l.RateLimitWait, 2*time.Minute), concurrency: max(1, or(l.Concurrency, 4)),
	}
}

func or[T any](given *T, otherwise T) T {
	if given != nil {
		return *given
	}
	return otherwise
}

// overlay returns base with the limits that are set in changes.
func overlay(base, changes contract.AgentLimits) contract.AgentLimits {
	return contract.AgentLimits{
		Budget: cmp.Or(changes.Budget, base.Budget), MaxCost: cmp.Or(changes.MaxCost, base.MaxCost),
		Timeout: cmp.Or(changes.Timeout, base.Timeout), TimeoutRetries: cmp.Or(changes.TimeoutRetries, base.TimeoutRetries),
		RateLimitWait: cmp.Or(changes.RateLimitWait, base.RateLimitWait), Concurrency: cmp.Or(changes.Concurrency, base.Concurrency),
	}
}

// Amend changes those of a job's limits that are set in changes, for this call and every later one.
func Amend(job *flow.Job, changes contract.AgentLimits) error {
	if changes == (contract.AgentLimits{}) {
		return nil
	}
	var earlier contract.AgentLimits
	if _, err := job.Recall(limitsKey, &earlier); err != nil {
		return err
	}
	return job.Remember(limitsKey, overlay(earlier, changes))
}
