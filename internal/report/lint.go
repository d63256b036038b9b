package report

import (
	"fmt"
	"io"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/sys/tty"
)

// Lint prints each skill's findings, and a summary.
func Lint(w io.Writer, result contract.Lint) error {
	colours := tty.PaletteFor(w)
	severities := map[contract.Severity]int{}
	verdicts := map[contract.Verdict]int{}
	g := grid{Noun: "skill"}
	for i, s := range result.Skills {
		g.add(i, s.Path, s.Conditions)
		verdicts[s.Verdict]++
		faults := finding.Group(s.Findings)
		for _, f := range faults {
			severities[f.Severity]++
		}
		printFaults(w, "", s.Path, faults, nil)
		if s.Error != nil {
			place := colours.Paint(tty.Bold, tty.Line(s.Path)+":")
			fmt.Fprintf(w, "%s %s: %s\n", place, colours.Paint(tty.Yellow, "not checked"), tty.Line(s.Error.Message))
		}
	}
	g.print(w)
	printNotes(w, result.Skipped)
	_, err := fmt.Fprintf(w, "%s: %s; %s, %s\n",
		count(len(result.Skills), "skill"),
		tally(colours, func(v contract.Verdict) int { return verdicts[v] }),
		count(severities[contract.SeverityError], "error"),
		count(severities[contract.SeverityWarning], "warning"))
	return err
}
