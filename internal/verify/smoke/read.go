package smoke

import (
	"slices"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/skill/analysis"
	"skill-publish-verify/internal/sys/shell"
)

// Read returns the plan for a job's copy of a skill.
func Read(a *analysis.Analysis, _ *jobenv.Env) *Plan {
	plan := &Plan{}
	for _, c := range a.Commands {
		line := shell.Join(slices.Concat(c.Call.Lead, []string{c.Call.Script}, c.Call.Args))
		step := Step{Place: c.Place, Purpose: Try, Command: line, Script: c.Script}
		step.Shell = "cd " + shell.Join([]string{a.Dir}) + " && " + line
		plan.Steps = append(plan.Steps, step)
	}
	return plan
}
