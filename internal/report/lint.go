package report

import (
	"fmt"
	"io"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/tty"
)

// Lint prints each skill's findings, and a summary.
func Lint(w io.Writer, result contract.Lint) error {
	colours := tty.PaletteFor(w)
	severities := map[contract.Severity]int{}
	verdicts := map[contract.Verdict]int{}
	for _, s := range result.Skills {
		verdicts[s.Verdict]++
		for _, f := range s.Findings {
			severities[f.Severity]++
		}
		Findings(w, s.Path, s.Findings)
		if s.Error != nil {
			place := colours.Paint(tty.Bold, tty.Line(s.Path)+":")
			fmt.Fprintf(w, "%s %s: %s\n", place, colours.Paint(tty.Yellow, "not checked"), tty.Line(s.Error.Message))
		}
	}
	printNotes(w, result.Skipped)
	_, err := fmt.Fprintf(w, "%s: %s; %s, %s\n",
		count(len(result.Skills), "skill"),
		tally(colours, func(v contract.Verdict) int { return verdicts[v] }),
		count(severities[contract.SeverityError], "error"),
		count(severities[contract.SeverityWarning], "warning"))
	return err
}
