package report

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/tty"
)

const (
	// maxPlaces bounds the places that are listed for one fault. JSON has them all.
	maxPlaces = 100
	// maxFaults bounds the faults of a verification in a terminal or a summary. Its report has them all.
	maxFaults = 20
)

// countFaults returns how many faults have a severity.
func countFaults(faults []finding.Fault, severity contract.Severity) (n int) {
	for _, f := range faults {
		if f.Severity == severity {
			n++
		}
	}
	return n
}

// printFaults prints faults as a compiler would, each with its fix. Their files are given below dir.
func printFaults(w io.Writer, indent, dir string, faults []finding.Fault, commands []contract.TriedCommand) {
	colours := tty.PaletteFor(w)
	width := tty.Width(w)
	wrapped := func(line string) { fmt.Fprintln(w, tty.Wrap(indent+line, indent+"      ", width)) }
	detail := func(label, text string) { wrapped("    " + colours.Paint(tty.Dim, label) + " " + tty.Line(text)) }
	for i, f := range faults {
		place := ""
		if len(f.Places) > 0 {
			place = colours.Paint(tty.Bold, tty.Line(placeName(dir, f.Places[0]))+":") + " "
		}
		severity := colours.Paint(severityStyles[f.Severity], tty.Line(string(f.Severity)))
		wrapped(fmt.Sprintf("%s%s %s: %s", place, severity, tty.Line(string(f.Kind)), tty.Line(f.Message)))
		for _, line := range diffLines(f.Diff) {
			fmt.Fprintln(w, indent+"    "+colours.Paint(verdictStyles[line.Tone], line.Text))
		}
		if command := commandOf(f, commands); command != "" {
			detail("command:", clipped(command))
		}
		others := otherPlaces(dir, f)
		for _, file := range others.Files {
			detail("also at:", file)
		}
		if others.Omitted > 0 {
			detail("also at:", count(others.Omitted, "more place"))
		}
		if len(f.OtherKinds) > 0 {
			detail("also seen as:", kindNames(f.OtherKinds))
		}
		// Faults in a row that share a fix get it once, after the last.
		shared := i+1 < len(faults) && faults[i+1].Fix == f.Fix && faults[i+1].Severity == f.Severity
		if f.Severity != contract.SeverityNote && !shared {
			detail("fix:", f.Fix)
		}
	}
}

// commandOf returns the documented command at a fault's first place that has one, unless the message quotes it.
func commandOf(f finding.Fault, commands []contract.TriedCommand) string {
	for _, place := range f.Places {
		var there []string
		for _, c := range commands {
			if place != (finding.Place{File: c.File, Line: c.Line}) {
				continue
			}
			if c.Reached == contract.ReachedFailed {
				there = []string{c.Command}
				break
			}
			there = append(there, c.Command)
		}
		if len(there) == 1 && strings.Contains(f.Message, there[0]) {
			return ""
		}
		if len(there) == 1 { // of several in one sentence, there is no telling which is meant
			return there[0]
		}
	}
	return ""
}

// printGravest prints the first faults of a verification, and says how many more there are.
func printGravest(w io.Writer, indent string, findings []contract.Finding) {
	faults, rest := gravest(findings)
	printFaults(w, indent, "", faults, nil)
	if rest > 0 {
		fmt.Fprintf(w, "%s... and %s in the report\n", indent, count(rest, "more finding"))
	}
}

func gravest(findings []contract.Finding) (faults []finding.Fault, rest int) {
	faults = finding.Group(findings)
	shown := min(len(faults), maxFaults)
	return faults[:shown], len(faults) - shown
}

func markdownFaults(w io.Writer, faults []finding.Fault, commands []contract.TriedCommand) {
	for _, f := range faults {
		place := ""
		if len(f.Places) > 0 {
			place = " at " + codeSpan(placeName("", f.Places[0]))
		}
		fmt.Fprintf(w, "- **%s** `%s`%s: %s\n", f.Severity, f.Kind, place, markdown(f.Message))
		if f.Diff != "" { // each line starts with a mark, so none can close the fence
			fmt.Fprintln(w, "  ```diff")
			for _, line := range diffLines(f.Diff) {
				fmt.Fprintln(w, "  "+line.Text)
			}
			fmt.Fprintln(w, "  ```")
		}
		if command := commandOf(f, commands); command != "" {
			fmt.Fprintf(w, "  - Command: %s\n", codeSpan(clipped(command)))
		}
		if others := otherPlaces("", f); len(others.Files) > 0 {
			fmt.Fprintf(w, "  - Also at: %s%s\n", codeSpans(others.Files), excerpt.AndMore(others.Omitted))
		}
		if len(f.OtherKinds) > 0 {
			fmt.Fprintf(w, "  - Also seen as: %s\n", markdown(kindNames(f.OtherKinds)))
		}
		fmt.Fprintf(w, "  - Fix: %s\n", markdown(f.Fix))
	}
}

func placeName(dir string, p finding.Place) string {
	if p.Line > 0 {
		return fmt.Sprintf("%s:%d", below(dir, p.File), p.Line)
	}
	return below(dir, p.File)
}

// below is filepath.Join for a skill that may be named by a URL, whose // must stay.
func below(dir, file string) string {
	if scheme, rest, isURL := strings.Cut(dir, "://"); isURL {
		return scheme + "://" + filepath.Join(rest, file)
	}
	return filepath.Join(dir, file)
}

// placeList has each file once, with its lines: "SKILL.md:5, 9".
type placeList struct {
	Files   []string
	Omitted int
}

// otherPlaces lists the places of a fault after its first.
func otherPlaces(dir string, f finding.Fault) (list placeList) {
	shown := min(len(f.Places), maxPlaces)
	for i := 1; i < shown; i++ {
		if p := f.Places[i]; i > 1 && p.File == f.Places[i-1].File {
			list.Files[len(list.Files)-1] += fmt.Sprint(", ", p.Line)
		} else {
			list.Files = append(list.Files, placeName(dir, p))
		}
	}
	list.Omitted = len(f.Places) - shown
	return list
}

func kindNames(kinds []contract.Kind) string {
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		names[i] = string(kind)
	}
	return strings.Join(names, ", ")
}
