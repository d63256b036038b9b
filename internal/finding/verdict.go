package finding

import (
	"slices"
	"strings"

	"skill-publish-verify/contract"
)

// Verdict returns the verdict and its reason. It is the only function that decides one.
// doubt, if not "", says why there is too little to judge for a pass.
func Verdict(findings []contract.Finding, outcome contract.Outcome, doubt string) (contract.Verdict, string) {
	if reason := faults(findings); reason != "" {
		return contract.VerdictFail, reason
	}
	if reason := obstacle(findings); reason != "" {
		return contract.VerdictInconclusive, reason
	}
	switch outcome {
	case contract.OutcomeFailed:
		return contract.VerdictFail, AgentReported.Reason
	case contract.OutcomeBlocked:
		return contract.VerdictInconclusive, "the agent lacked something that the skill says it needs"
	}
	for _, f := range findings {
		if doubt := kindOf(f).Doubt; doubt != "" {
			return contract.VerdictInconclusive, doubt
		}
	}
	if doubt != "" {
		return contract.VerdictInconclusive, doubt
	}
	if slices.ContainsFunc(findings, func(f contract.Finding) bool { return f.Severity == contract.SeverityWarning }) {
		return contract.VerdictPass, "no error was found, but see the warnings"
	}
	return contract.VerdictPass, "no error was found"
}

// faults names the kinds of error, one for each cause; or it returns "" if there are none.
func faults(findings []contract.Finding) string {
	var names []string
	for _, f := range Group(findings) {
		if f.Severity != contract.SeverityError {
			continue
		}
		if reason := kindOf(f.Finding).Reason; reason != "" {
			return reason
		}
		if !slices.Contains(names, string(f.Kind)) {
			names = append(names, string(f.Kind))
		}
	}
	if names == nil {
		return ""
	}
	return "a new user would meet: " + strings.Join(names, ", ")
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
