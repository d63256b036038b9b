package agent

import (
	"cmp"
	"math"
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
	timeoutRetries         int
	concurrency            int
}

func withDefaults(l contract.AgentLimits) limits {
	return limits{
		budget:         valueOr(l.Budget, 1),
		maxCost:        valueOr(l.MaxCost, 0),
		timeout:        valueOr(l.Timeout, 10*time.Minute),
		timeoutRetries: valueOr(l.TimeoutRetries, 1),
		rateLimitWait:  valueOr(l.RateLimitWait, 2*time.Minute),
		concurrency:    max(1, valueOr(l.Concurrency, 4)),
	}
}

func valueOr[T any](given *T, otherwise T) T {
	if given != nil {
		return *given
	}
	return otherwise
}

// CheckLimits returns a contract.CodeUsage error for a limit that is out of range.
func CheckLimits(l contract.AgentLimits) error {
	isAmount := func(usd *float64) bool { return usd == nil || *usd >= 0 && !math.IsInf(*usd, 0) }
	var problem string
	switch {
	case !isAmount(l.Budget), !isAmount(l.MaxCost):
		problem = "--budget and --max-cost take an amount in US dollars, such as 0.50"
	case valueOr(l.Timeout, 0) < 0, valueOr(l.RateLimitWait, 0) < 0:
		problem = "--timeout and --rate-limit-wait must be 0 or more"
	case valueOr(l.TimeoutRetries, 0) < 0:
		problem = "--timeout-retries must be 0 or more"
	case valueOr(l.Concurrency, 1) < 1:
		problem = "--concurrency must be 1 or more"
	default:
		return nil
	}
	return contract.Errorf(contract.CodeUsage, "%s", problem)
}

// overlay returns base with the limits that are set in changes.
func overlay(base, changes contract.AgentLimits) contract.AgentLimits {
	return contract.AgentLimits{
		Budget:         cmp.Or(changes.Budget, base.Budget),
		MaxCost:        cmp.Or(changes.MaxCost, base.MaxCost),
		Timeout:        cmp.Or(changes.Timeout, base.Timeout),
		TimeoutRetries: cmp.Or(changes.TimeoutRetries, base.TimeoutRetries),
		RateLimitWait:  cmp.Or(changes.RateLimitWait, base.RateLimitWait),
		Concurrency:    cmp.Or(changes.Concurrency, base.Concurrency),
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
