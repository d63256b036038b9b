package evidence

import (
	"fmt"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/excerpt"
)

const maxProblemRunes = 600

// reportedProblem passes on what only the agent could notice, such as a wrong
// result. It is an opinion, so it is never an error: only the outcome bears on the verdict.
func (r *Run) reportedProblem() []contract.Finding {
	problem := strings.Join(strings.Fields(strings.ReplaceAll(r.Record.Problem, r.Env.Dir+"/", "")), " ")
	if problem == "" {
		return nil
	}
	f := contract.Finding{
		Kind: contract.KindAgentReported, Severity: contract.SeverityWarning, Subject: string(r.Record.Outcome),
		Message: fmt.Sprintf("by the agent's own account (outcome %s): %s", r.Record.Outcome, excerpt.Clip(problem, maxProblemRunes)),
		Fix:     "The runner cannot check this. Compare it with the observed steps and the agent's report, and correct the skill if it holds.",
	}
	if r.Record.Outcome == contract.OutcomeDone {
		f.Severity = contract.SeverityNote
	}
	return []contract.Finding{f}
}
