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
	var all []finding.Fault
	verdicts := map[contract.Verdict]int{}
	g := grid{Noun: "skill"}
	printFixed(w, result.Fixed)
	for i, s := range result.Skills {
		g.add(i, s.Path, s.Conditions)
		verdicts[s.Verdict]++
		faults := finding.Group(s.Findings)
		all = append(all, faults...)
		printFaults(w, "", s.Path, faults, nil)
		if s.Error != nil {
			place := colours.Paint(tty.Bold, tty.Line(s.Path)+":")
			fmt.Fprintf(w, "%s %s: %s\n", place, colours.Paint(tty.Yellow, "not checked"), tty.Line(s.Error.Message))
		}
	}
	g.print(w)
	printNotes(w, result.Skipped)
	printFixSummary(w, result)
	_, err := fmt.Fprintf(w, "%s: %s; %s\n",
		count(len(result.Skills), "skill"),
		tally(colours, func(v contract.Verdict) int { return verdicts[v] }),
		faultCounts(all))
	return err
}

// lintReason says why a skill has its verdict.
func lintReason(s contract.LintedSkill) string {
	if s.Error != nil {
		return s.Error.Message
	}
	return faultCounts(finding.Group(s.Findings))
}

// faultCounts is "2 errors, 1 warning".
func faultCounts(faults []finding.Fault) string {
	return count(countFaults(faults, contract.SeverityError), "error") + ", " +
		count(countFaults(faults, contract.SeverityWarning), "warning")
}
