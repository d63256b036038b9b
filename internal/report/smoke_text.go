package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/sys/tty"
)

const (
	// fewSkills is the most skills of which the terminal lists the passes and the warnings.
	fewSkills = 10
	// maxFailedCommands bounds those that are listed for one skill among several.
	maxFailedCommands = 3
	// commandColumns bounds a command, or the reason that it got no further.
	commandColumns = 200
)

var reachedStyles = map[contract.Reached]tty.Style{
	contract.ReachedRan:      tty.Green,
	contract.ReachedAccepted: tty.Green,
	contract.ReachedSkipped:  tty.Dim,
	contract.ReachedFailed:   tty.Red,
}

// Text prints the skills, with the gravest last, where the eye lands. The more there are, the less it says of each.
func (s Smoke) Text(w io.Writer) error {
	c := s.cases()
	order := c.gravestFirst()
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(rank(c.Cases[b]), rank(c.Cases[a])) })
	many := len(s.Skills) > fewSkills
	for _, i := range order {
		if k := s.Skills[i]; !many || k.Verdict != contract.VerdictPass {
			s.printSkill(w, k)
			if many {
				fmt.Fprintln(w)
			}
		}
	}
	c.grid().print(w)
	if many {
		s.printWarningCounts(w)
		printNotes(w, s.caveats())
	} else {
		printNotes(w, s.Notes)
	}
	_, err := fmt.Fprintf(w, "%s\n%s\n", s.commandSummary(), c.summary(tty.PaletteFor(w)))
	return err
}

func (s Smoke) printSkill(w io.Writer, k contract.SmokedSkill) {
	const indent = "    "
	note := seconds(k.DurationMS)
	if k.Cached {
		note = "cached"
	}
	printOutcome(w, k.Verdict, k.Path, note+", "+reachOf(k).String())
	faults := finding.Group(k.Findings)
	if len(s.Skills) > fewSkills {
		faults = slices.DeleteFunc(faults, func(f finding.Fault) bool { return f.Severity != contract.SeverityError })
	}
	if len(s.Skills) == 1 {
		printCommands(w, indent, withoutRepeats(k.Commands, k.Findings))
		if len(k.Commands) > 0 && len(faults) > 0 {
			fmt.Fprintln(w)
		}
		printFaults(w, indent, "", faults, nil)
	} else {
		printOtherFailures(w, indent, withoutExcused(k), faults)
		printFaults(w, indent, "", faults, k.Commands)
	}
	switch {
	case k.Error != nil:
		fmt.Fprintln(w, indent+"not tried: "+strings.ReplaceAll(tty.Message(k.Error), "\n", "\n"+indent))
	case k.Verdict == contract.VerdictInconclusive, len(s.Skills) == 1 && len(k.Commands)+len(faults) == 0:
		fmt.Fprintln(w, indent+tty.Line(k.Reason))
	}
	if k.WorkDir != "" {
		fmt.Fprintf(w, "%sjob: %s\n", indent, tty.Line(k.WorkDir))
	}
}

// withoutExcused drops the commands that failed for a fault which is ignored, or in the baseline.
func withoutExcused(k contract.SmokedSkill) []contract.TriedCommand {
	return slices.DeleteFunc(slices.Clone(k.Commands), func(c contract.TriedCommand) bool { return isExcused(k, c) })
}

func isExcused(k contract.SmokedSkill, c contract.TriedCommand) bool {
	explains := func(f contract.Finding) bool {
		return f.Severity == contract.SeverityError && (f.Message == c.Reason || f.File == c.File && f.Line == c.Line)
	}
	return c.Reached == contract.ReachedFailed && !slices.ContainsFunc(k.Findings, explains)
}

// withoutRepeats drops the reasons that a finding gives too.
func withoutRepeats(commands []contract.TriedCommand, findings []contract.Finding) []contract.TriedCommand {
	commands = slices.Clone(commands)
	for i, c := range commands {
		if slices.ContainsFunc(findings, func(f contract.Finding) bool { return f.Message == c.Reason }) {
			commands[i].Reason = ""
		}
	}
	return commands
}

// printCommands prints each command, how far it got, and why.
func printCommands(w io.Writer, indent string, commands []contract.TriedCommand) {
	colours := tty.PaletteFor(w)
	const reachedWidth = len(contract.ReachedAccepted)
	placeWidths := map[string]int{}
	for _, c := range commands {
		placeWidths[c.File] = max(placeWidths[c.File], len(commandPlace(c)))
	}
	for _, c := range commands {
		reached := colours.Paint(reachedStyles[c.Reached], fmt.Sprintf("%-*s", reachedWidth, c.Reached))
		line := fmt.Sprintf("%s  %-*s  %s", reached, placeWidths[c.File], commandPlace(c), clipped(c.Command))
		if c.Reason != "" {
			line += "  " + colours.Paint(tty.Dim, "("+clipped(c.Reason)+")")
		}
		fmt.Fprintln(w, tty.Wrap(indent+line, indent+strings.Repeat(" ", reachedWidth+4), tty.Width(w)))
	}
}

func commandPlace(c contract.TriedCommand) string {
	return tty.Line(placeName("", finding.Place{File: c.File, Line: c.Line}))
}

func clipped(text string) string { return shorten(tty.Line(text), commandColumns) }

// printOtherFailures prints the failed commands that no fault leads to, as when the fault is in a script.
func printOtherFailures(w io.Writer, indent string, commands []contract.TriedCommand, faults []finding.Fault) {
	named := map[finding.Place]bool{}
	for _, f := range faults {
		for _, place := range f.Places {
			named[place] = true
		}
	}
	var failed []contract.TriedCommand
	for _, c := range commands {
		// A fault may be on a later line of its command.
		explains := func(f finding.Fault) bool { return f.Message == c.Reason && inFile(f, c.File) }
		isNamed := named[finding.Place{File: c.File, Line: c.Line}] || slices.ContainsFunc(faults, explains)
		if c.Reached == contract.ReachedFailed && !isNamed {
			c.Reason = "" // the faults say why
			failed = append(failed, c)
		}
	}
	shown := min(len(failed), maxFailedCommands)
	printCommands(w, indent, failed[:shown])
	if rest := len(failed) - shown; rest > 0 {
		fmt.Fprintf(w, "%s... and %s\n", indent, count(rest, "more failed command"))
	}
}

func inFile(f finding.Fault, file string) bool {
	return slices.ContainsFunc(f.Places, func(p finding.Place) bool { return p.File == file })
}

// printWarningCounts stands in for the warnings of many skills.
func (s Smoke) printWarningCounts(w io.Writer) {
	kinds := map[contract.Kind]int{}
	total := 0
	for _, k := range s.Skills {
		for _, f := range finding.Group(k.Findings) {
			if f.Severity == contract.SeverityWarning {
				kinds[f.Kind]++
				total++
			}
		}
	}
	if total == 0 {
		return
	}
	var parts []string
	commonestFirst := func(a, b contract.Kind) int { return cmp.Or(kinds[b]-kinds[a], cmp.Compare(a, b)) }
	for _, kind := range slices.SortedFunc(maps.Keys(kinds), commonestFirst) {
		parts = append(parts, fmt.Sprintf("%d %s", kinds[kind], tty.Line(string(kind))))
	}
	label := tty.PaletteFor(w).Paint(tty.Yellow, count(total, "warning")+":")
	fmt.Fprintf(w, "%s %s; to read them, name one skill or give --html\n", label, strings.Join(parts, ", "))
}
