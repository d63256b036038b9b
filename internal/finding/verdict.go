package finding

import (
	"slices"
	"strings"

	"skill-publish-verify/contract"
)

// Verdict returns the verdict and its reason. It is the only function that decides one.
// worked says whether there is anything to judge: an artifact, an answer or a step that succeeded.
func Verdict(findings []contract.Finding, outcome contract.Outcome, worked bool) (contract.Verdict, string) {
	if kinds := errorKinds(findings); len(kinds) > 0 {
		return contract.VerdictFail, "a new user would meet: " + strings.Join(kinds, ", ")
	}
	if reason := obstacle(findings); reason != "" {
		return contract.VerdictInconclusive, reason
	}
	switch outcome {
	case contract.OutcomeFailed:
		return contract.VerdictFail, "by the agent's account, the skill did not do its job"
	case contract.OutcomeBlocked:
		return contract.VerdictInconclusive, "the agent lacked something that the skill says it needs"
	}
	for _, f := range findings {
		if doubt := kindOf(f).Doubt; doubt != "" {
			return contract.VerdictInconclusive, doubt
		}
	}
	if !worked {
		return contract.VerdictInconclusive, "the run left no artifact, no answer and no step that succeeded"
	}
	if slices.ContainsFunc(findings, func(f contract.Finding) bool { return f.Severity == contract.SeverityWarning }) {
		return contract.VerdictPass, "no error was found, but see the warnings"
	}
	return contract.VerdictPass, "no error was found"
}

func errorKinds(findings []contract.Finding) []string {
	var kinds []string
	for _, f := range findings {
		if f.Severity == contract.SeverityError && !slices.Contains(kinds, string(f.Kind)) {
			kinds = append(kinds, string(f.Kind))
		}
	}
	return kinds
}

// obstacle returns why the run proves nothing about the skill, or "".
func obstacle(findings []contract.Finding) string {
	for _, f := range findings {
		if !f.Machine {
			continue
		}
		if kindOf(f).SelfExplaining {
			return f.Message
		}
		return "this machine got in the way: " + f.Message
	}
	return ""
}

// NotPassed is the error for a verdict other than pass, whose details are in a report.
func NotPassed(j contract.Judgment, report string) error {
	return contract.Errorf(contract.CodeNotPassed, "the verdict is %s (%s); see %s", j.Verdict, j.Reason, report)
}
