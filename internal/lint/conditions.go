package lint

import (
	"skill-publish-verify/contract"
	"skill-publish-verify/internal/conditions"
	"skill-publish-verify/internal/skill/analysis"
)

// Conditions judges those of the selected conditions that are judged by reading. The results are in their order.
func Conditions(
	a *analysis.Analysis, selected []conditions.Condition,
) (findings []contract.Finding, tried []contract.TriedCondition) {
	for _, c := range selected {
		if c.ByReading {
			tried = append(tried, contract.TriedCondition{Name: c.Name, Result: contract.ConditionUntried})
		}
	}
	return findings, tried
}
