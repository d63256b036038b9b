package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/sys/tty"
)

// Configuration prints the files of a configuration, how they differ from a baseline, and their faults.
func Configuration(w io.Writer, c contract.Configuration) error {
	colours := tty.PaletteFor(w)
	table := newTable(w)
	fmt.Fprintln(table, "FILE\tKIND\tREAD BY")
	for _, f := range c.Files {
		fmt.Fprintf(table, "%s\t%s\t%s\n", tty.Line(f.Path), f.Kind, strings.Join(f.Agents, ", "))
	}
	_ = table.Flush() // a failure shows in the last write
	for _, change := range c.Changes {
		fmt.Fprintf(w, "\n%s\n", colours.Paint(tty.Bold, change.Status+" "+tty.Line(change.Path)))
		for _, line := range diffLines(change.Diff) {
			fmt.Fprintln(w, colours.Paint(verdictStyles[line.Tone], line.Text))
		}
	}
	fmt.Fprintln(w)
	faults := finding.Group(c.Findings)
	printFaults(w, "", "", faults, nil)
	_, err := fmt.Fprintf(w, "%s, %d changed, %s\n",
		count(len(c.Files), "file"), len(c.Changes), count(len(faults), "finding"))
	return err
}

type diffLine struct {
	Tone contract.Verdict
	Text string
}

func diffLines(diff string) (lines []diffLine) {
	for line := range strings.Lines(tty.Plain(diff)) {
		var tone contract.Verdict
		switch line[0] {
		case '+':
			tone = contract.VerdictPass
		case '-':
			tone = contract.VerdictFail
		}
		lines = append(lines, diffLine{tone, strings.TrimSuffix(line, "\n")})
	}
	return lines
}

// TaskList prints a row for each task.
func TaskList(w io.Writer, list contract.TaskList) error {
	table := newTable(w)
	fmt.Fprintln(table, "ID\tAGENT\tCHECKS\tCRITERIA\tTITLE")
	for _, t := range list.Tasks {
		agent := tty.Line(cmp.Or(t.Agent, "any"))
		fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%s\n", tty.Line(t.ID), agent, t.Checks, t.Criteria, tty.Line(t.Title))
	}
	return table.Flush()
}
