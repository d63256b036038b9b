package report

import (
	"cmp"
	"fmt"
	"io"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/tty"
)

// maxLostShown bounds the questions that a terminal is shown; the page has them all.
const maxLostShown = 10

// printCalls prints the notes and what the agent took, and says so if it was never called.
func printCalls(w io.Writer, notes []string, agent contract.AgentUse) {
	if agent.Usage.Calls == 0 {
		printNotes(w, []string{"every call was reused from an earlier job; --fresh makes them anew"})
	}
	printNotes(w, notes)
	printAgent(w, agent)
}

func paintScore(colours tty.Palette, score float64) string {
	return colours.Paint(verdictStyles[scoreTone(score)], percent(score))
}

// Dataset prints what a dataset holds, or why it was not published. The last line is its path.
func Dataset(w io.Writer, d contract.Dataset) error {
	colours := tty.PaletteFor(w)
	for _, u := range d.Unsettled {
		place := tty.Line(fmt.Sprintf("%s:%d:", u.File, u.Line))
		heading := tty.Line(cmp.Or(u.Heading, "before the first heading"))
		fmt.Fprintf(w, "%s %s: %s\n", colours.Paint(tty.Bold, place), heading, tty.Line(u.Reason))
		if u.Question != "" {
			fmt.Fprintf(w, "    question: %s\n", tty.Line(u.Question))
		}
	}
	if d.Agent != nil {
		printCalls(w, d.Notes, *d.Agent)
	}
	noun := "calibrated question"
	if len(d.Unsettled) > 0 {
		noun = "question"
	}
	fmt.Fprintf(w, "%s on %s, ", count(d.Questions, noun), count(d.Items, "knowledge item"))
	fmt.Fprintf(w, "from %s of %s\n", count(d.Sections, "section"), count(d.Documents, "document"))
	last := tty.Line(d.Path)
	if d.Path == "" {
		last = colours.Paint(tty.Red, "Nothing was published.") +
			" Finished calls are kept, and the next run reuses those of sections that have not changed."
	}
	_, err := fmt.Fprintln(w, last)
	return err
}

// Evaluation prints the scores of a baseline or a run. The last line is its path.
func Evaluation(w io.Writer, e contract.Evaluation) error {
	colours := tty.PaletteFor(w)
	for _, lost := range e.Lost[:min(len(e.Lost), maxLostShown)] {
		fmt.Fprintf(w, "%s  %s\n", paintScore(colours, lost.Score), tty.Line(lost.Question))
		fmt.Fprintf(w, "    %s\n", colours.Paint(tty.Dim, lost.Category))
		for _, target := range lost.FixTargets {
			if target.File != "" {
				fmt.Fprintf(w, "    fix %s: %s\n", tty.Line(target.File), tty.Line(target.Recommendation))
			}
		}
	}
	if rest := len(e.Lost) - maxLostShown; rest > 0 {
		fmt.Fprintf(w, "... and %s in the report\n", count(rest, "more question"))
	}
	printCalls(w, e.Notes, e.Agent)
	scores := "closed book " + percent(e.Scores.ClosedBook)
	if e.Scores.Skill != nil {
		scores += fmt.Sprintf(", with the skill %s, uplift %s", paintScore(colours, *e.Scores.Skill), uplift(*e.Uplift))
	}
	fmt.Fprintf(w, "%s, %s of each: %s\n", count(e.Questions, "question"), count(e.Trials, "trial"), scores)
	if e.ReportCmd != "" {
		fmt.Fprintln(w, "for the report, run:", tty.Line(e.ReportCmd))
	}
	_, err := fmt.Fprintln(w, tty.Line(e.Path))
	return err
}

// Comparison prints the questions whose scores changed, and the difference between two runs.
func Comparison(w io.Writer, c contract.Comparison) error {
	colours := tty.PaletteFor(w)
	for _, q := range c.Changed {
		style := verdictStyles[passOrFail(q.Second > q.First)]
		scores := fmt.Sprintf("%4s → %4s", percent(q.First), percent(q.Second))
		fmt.Fprintf(w, "%s  %s\n", colours.Paint(style, scores), tty.Line(q.Question))
	}
	printNotes(w, c.Notes)
	verdict := paintChange(colours, c.Verdict, string(c.Verdict))
	_, err := fmt.Fprintf(w, "%s: from %s to %s, %s\n",
		verdict, percent(c.First.Score), percent(c.Second.Score), uplift(c.Difference))
	return err
}
