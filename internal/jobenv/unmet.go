package jobenv

import (
	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill/analysis"
)

// Unmet returns what a skill says it needs, and the job lacks.
func (e *Env) Unmet(*analysis.Analysis) []contract.Unmet { return nil } // SKELETON
