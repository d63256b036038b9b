package smoke

import (
	"slices"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/skill/analysis"
)

// Idle reports whether a job would run nothing of a skill, which is read where its author has it.
// If so, it also returns the steps that the job would skip.
func Idle(a *analysis.Analysis) (skipped []Step, idle bool) {
	// A job's environment decides how a step is run, and not whether.
	steps := Read(a, &jobenv.Env{Dir: a.Dir}).Steps
	if slices.ContainsFunc(steps, Step.runs) {
		return nil, false
	}
	return steps, true
}
