// Package finding turns findings into a verdict. It is the only place that does.
package finding

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"skill-publish-verify/contract"
)

// Verdict returns the verdict and its reason. worked says whether there is anything
// to judge: an artifact, an answer or a step that succeeded.
func Verdict(findings []contract.Finding, outcome contract.Outcome, worked bool) (contract.Verdict, string) {
	var faults []string
	for _, f := range findings {
		if f.Severity == contract.SeverityError && !slices.Contains(faults, string(f.Kind)) {
			faults = append(faults, string(f.Kind))
		}
	}
	obstacle := slices.IndexFunc(findings, func(f contract.Finding) bool { return f.Machine })
	switch {
	case len(faults) > 0:
		return contract.VerdictFail, "a new user would meet: " + strings.Join(faults, ", ")
	case obstacle >= 0 && findings[obstacle].Kind == contract.KindRecordingStale:
		return contract.VerdictInconclusive, findings[obstacle].Message
	case obstacle >= 0:
		return contract.VerdictInconclusive, "this machine got in the way: " + findings[obstacle].Message
	case outcome == contract.OutcomeFailed:
		return contract.VerdictFail, "by the agent's account, the skill did not do its job"
	case outcome == contract.OutcomeBlocked:
		return contract.VerdictInconclusive, "the agent lacked something that the skill says it needs"
	case slices.ContainsFunc(findings, func(f contract.Finding) bool { return f.Kind == contract.KindClaimMismatch }):
		return contract.VerdictInconclusive, "the run record disagrees with what was observed"
	case !worked:
		return contract.VerdictInconclusive, "the run left no artifact, no answer and no step that succeeded"
	}
	if slices.ContainsFunc(findings, func(f contract.Finding) bool { return f.Severity == contract.SeverityWarning }) {
		return contract.VerdictPass, "no error was found, but see the warnings"
	}
	return contract.VerdictPass, "no error was found"
}

// NotPassed is the error for a verdict other than pass, whose details are in a report.
func NotPassed(j contract.Judgment, report string) error {
	return contract.Errorf(contract.CodeNotPassed, "the verdict is %s (%s); see %s", j.Verdict, j.Reason, report)
}

var severityRank = map[contract.Severity]int{contract.SeverityError: 0, contract.SeverityWarning: 1, contract.SeverityNote: 2}

// Settle drops the findings that match an ignore pattern, keeps the gravest of
// those with one kind and subject, and sorts the gravest first.
func Settle(findings []contract.Finding, ignore []string) []contract.Finding {
	findings = slices.DeleteFunc(slices.Clone(findings), func(f contract.Finding) bool { return slices.ContainsFunc(ignore, f.Matches) })
	rank := func(f contract.Finding) int {
		if f.Machine {
			return 2*severityRank[f.Severity] - 1
		}
		return 2 * severityRank[f.Severity]
	}
	slices.SortStableFunc(findings, func(a, b contract.Finding) int { return cmp.Compare(rank(a), rank(b)) })
	seen := map[[2]string]bool{}
	return slices.DeleteFunc(findings, func(f contract.Finding) bool {
		key := [2]string{string(f.Kind), f.Subject}
		if f.Kind == contract.KindUnknownFlag || f.Kind == contract.KindHardcodedPath || f.Kind == contract.KindStepFailed { // each of these needs a mend of its own
			key[1] = f.File + f.Message
		}
		repeat := seen[key]
		seen[key] = true
		return repeat
	})
}

// CheckIgnore returns a warning for each pattern that can match no finding.
func CheckIgnore(patterns []string) (warnings []string) {
	for _, pattern := range patterns {
		kind, _, _ := strings.Cut(pattern, ":")
		if !slices.Contains(contract.Kinds(), contract.Kind(strings.ToLower(strings.TrimSpace(kind)))) {
			warnings = append(warnings, fmt.Sprintf("ignore: there is no kind of finding called %q, so it drops nothing; write KIND or KIND:SUBJECT", kind))
		}
	}
	return warnings
}
