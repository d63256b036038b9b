package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/tty"
)

var severityStyles = map[contract.Severity]tty.Style{
	contract.SeverityError:   tty.Red,
	contract.SeverityWarning: tty.Yellow,
	contract.SeverityNote:    tty.Dim,
}

var verdictStyles = map[contract.Verdict]tty.Style{
	contract.VerdictPass:         tty.Green,
	contract.VerdictFail:         tty.Red,
	contract.VerdictInconclusive: tty.Yellow,
}

// paintVerdict returns a verdict's name in its colour.
func paintVerdict(colours tty.Palette, v contract.Verdict) string {
	return colours.Paint(verdictStyles[v], tty.Line(string(v)))
}

// tally words how many have each verdict: "3 pass, 1 fail".
func tally(colours tty.Palette, of func(contract.Verdict) int) string {
	var parts []string
	for _, v := range []contract.Verdict{contract.VerdictPass, contract.VerdictFail, contract.VerdictInconclusive} {
		if n := of(v); n > 0 {
			parts = append(parts, colours.Paint(verdictStyles[v], fmt.Sprintf("%d %s", n, v)))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "nothing to do")
}

// printOutcome prints the line for one case, task or query.
func printOutcome(w io.Writer, v contract.Verdict, name, note string) {
	colours := tty.PaletteFor(w)
	fmt.Fprintf(w, "%s  %s  %s\n", paintVerdict(colours, v), tty.Line(name), colours.Paint(tty.Dim, tty.Line(note)))
}

func printNotes(w io.Writer, notes []string) {
	for _, note := range notes {
		fmt.Fprintln(w, tty.PaletteFor(w).Paint(tty.Yellow, "note:"), tty.Line(note))
	}
}

func printAgent(w io.Writer, agent contract.AgentUse) {
	fmt.Fprintln(w, "agent:", tty.Line(spent(agent)))
}

// newTable returns a writer that aligns cells separated by tabs.
func newTable(w io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0) }
