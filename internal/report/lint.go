package report

import (
	"fmt"
	"io"

	"skill-publish-verify/contract"
)

// Lint prints each skill's findings, and a summary.
func Lint(w io.Writer, result contract.Lint) error {
	colours := paletteFor(w)
	severities, passes := map[contract.Severity]int{}, map[contract.Verdict]int{}
	for _, s := range result.Skills {
		passes[s.Verdict]++
		for _, f := range s.Findings {
			severities[f.Severity]++
		}
		if Findings(w, s.Path, s.Findings); s.Error != nil {
			fmt.Fprintf(w, "%s %s: %s\n", colours.paint(bold, Line(s.Path)+":"), colours.paint(yellow, "not checked"), Line(s.Error.Message))
		}
	}
	for _, skipped := range result.Skipped {
		fmt.Fprintf(w, "%s %s\n", colours.paint(yellow, "note:"), Line(skipped))
	}
	_, err := fmt.Fprintf(w, "%s: %s; %s, %s\n", count(len(result.Skills), "skill"), tally(colours, func(v contract.Verdict) int { return passes[v] }),
		count(severities[contract.SeverityError], "error"), count(severities[contract.SeverityWarning], "warning"))
	return err
}
