package finding

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"skill-publish-verify/contract"
)

// Settle drops the findings that match an ignore pattern, keeps the gravest of
// those that one fix would end, and sorts the gravest first.
func Settle(findings []contract.Finding, ignore []string) []contract.Finding {
	findings = slices.DeleteFunc(slices.Clone(findings), func(f contract.Finding) bool {
		return slices.ContainsFunc(ignore, f.Matches)
	})
	slices.SortStableFunc(findings, func(a, b contract.Finding) int { return cmp.Compare(rank(a), rank(b)) })
	for i, f := range findings {
		findings[i].Cause = CauseOf(f)
	}
	seen := map[identity]bool{}
	return slices.DeleteFunc(findings, func(f contract.Finding) bool {
		id := identify(f)
		repeat := seen[id]
		seen[id] = true
		return repeat
	})
}

// identity is equal for findings that one fix would end.
type identity struct {
	kind  contract.Kind
	about string
}

func identify(f contract.Finding) identity {
	if kindOf(f).Separate {
		return identity{f.Kind, f.File + f.Message}
	}
	return identity{f.Kind, f.Subject}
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
