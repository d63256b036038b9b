package finding

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"skill-publish-verify/contract"
)

// Settle drops the findings that match an ignore pattern, gives the others their causes, and sorts the gravest first.
// Of findings that say the same of one place, it keeps the gravest.
func Settle(findings []contract.Finding, ignore []string) []contract.Finding {
	findings = slices.DeleteFunc(slices.Clone(findings), func(f contract.Finding) bool {
		return slices.ContainsFunc(ignore, f.Matches)
	})
	slices.SortStableFunc(findings, func(a, b contract.Finding) int { return cmp.Compare(rank(a), rank(b)) })
	assignCauses(findings)
	said := map[statement]bool{}
	return slices.DeleteFunc(findings, func(f contract.Finding) bool {
		s := statementOf(f)
		repeat := said[s]
		// What was said of a line need not be said again of its file, or of no place.
		for _, place := range []Place{s.place, {File: f.File}, {}} {
			s.place = place
			said[s] = true
		}
		return repeat
	})
}

// statement is equal for findings of which the second adds nothing to the first.
type statement struct {
	kind    contract.Kind
	subject string
	cause   string
	place   Place
	message string
}

func statementOf(f contract.Finding) statement {
	s := statement{kind: f.Kind, subject: f.Subject, cause: f.Cause, place: placeOf(f)}
	if kindOf(f).Separate {
		s.message = f.Message
	}
	return s
}

var severities = []contract.Severity{contract.SeverityError, contract.SeverityWarning, contract.SeverityNote}

// rank is lower for a graver finding. Within a severity, what this machine lacks comes first.
func rank(f contract.Finding) int {
	rank := 2 * slices.Index(severities, f.Severity)
	if f.Machine {
		rank--
	}
	return rank
}

// CheckIgnore returns a warning for each pattern that can match no finding.
func CheckIgnore(patterns []string) (warnings []string) {
	for _, pattern := range patterns {
		name, _, _ := strings.Cut(pattern, ":")
		if _, known := Lookup(contract.Kind(strings.ToLower(strings.TrimSpace(name)))); !known {
			warnings = append(warnings, fmt.Sprintf(
				"ignore: there is no kind of finding called %q, so it drops nothing; write KIND or KIND:SUBJECT", name))
		}
	}
	return warnings
}
