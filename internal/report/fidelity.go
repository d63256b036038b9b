package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"skill-publish-verify/contract"
)

// maxLostShown bounds the questions that a terminal is shown; the page has them all.
const maxLostShown = 10

func reuseNote(a contract.AgentUse) []string {
	if a.Usage.Calls > 0 {
		return nil
	}
	return []string{"every call was reused from an earlier job; --fresh makes them anew"}
}

// Dataset prints what a dataset holds, or why it was not published. The last line is its path.
func Dataset(w io.Writer, d contract.Dataset) error {
	colours := paletteFor(w)
	for _, u := range d.Unsettled {
		fmt.Fprintf(w, "%s %s: %s\n", colours.paint(bold, Line(fmt.Sprintf("%s:%d:", u.File, u.Line))), Line(cmp.Or(u.Heading, "before the first heading")), Line(u.Reason))
		if u.Question != "" {
			fmt.Fprintf(w, "    question: %s\n", Line(u.Question))
		}
	}
	if d.Agent != nil {
		printNotes(w, append(reuseNote(*d.Agent), d.Notes...), *d.Agent)
	}
	questions := "calibrated question"
	if len(d.Unsettled) > 0 {
		questions = "question"
	}
	fmt.Fprintf(w, "%s on %s, from %s of %s\n", count(d.Questions, questions), count(d.Items, "knowledge item"), count(d.Sections, "section"), count(d.Documents, "document"))
	last := Line(d.Path)
	if d.Path == "" {
		last = colours.paint(red, "Nothing was published.") + " Finished calls are kept, and the next run reuses those of sections that have not changed."
	}
	_, err := fmt.Fprintln(w, last)
	return err
}

// Evaluation prints the scores of a baseline or a run. The last line is its path.
func Evaluation(w io.Writer, e contract.Evaluation) error {
	colours := paletteFor(w)
	for _, lost := range e.Lost[:min(len(e.Lost), maxLostShown)] {
		fmt.Fprintf(w, "%s  %s\n    %s\n", colours.paint(verdictStyles[scoreTone(lost.Score)], percent(lost.Score)), Line(lost.Question), colours.paint(dim, lost.Category))
		for _, target := range lost.FixTargets {
			if target.File != "" {
				fmt.Fprintf(w, "    fix %s: %s\n", Line(target.File), Line(target.Recommendation))
			}
		}
	}
	if rest := len(e.Lost) - maxLostShown; rest > 0 {
		fmt.Fprintf(w, "... and %s in the report\n", count(rest, "more question"))
	}
	printNotes(w, append(reuseNote(e.Agent), e.Notes...), e.Agent)
	scores := []string{"closed book " + percent(e.Scores.ClosedBook)}
	if e.Scores.Skill != nil {
		scores = append(scores, "with the skill "+colours.paint(verdictStyles[scoreTone(*e.Scores.Skill)], percent(*e.Scores.Skill)), "uplift "+uplift(*e.Uplift))
	}
	fmt.Fprintf(w, "%s, %s of each: %s\n", count(e.Questions, "question"), count(e.Trials, "trial"), strings.Join(scores, ", "))
	if e.ReportCmd != "" {
		fmt.Fprintln(w, "for the report, run:", Line(e.ReportCmd))
	}
	_, err := fmt.Fprintln(w, Line(e.Path))
	return err
}

// Comparison prints the questions whose scores changed, and the difference between two runs.
func Comparison(w io.Writer, c contract.Comparison) error {
	colours := paletteFor(w)
	for _, q := range c.Changed {
		fmt.Fprintf(w, "%s  %s\n", colours.paint(verdictStyles[passOrFail(q.Second > q.First)], fmt.Sprintf("%4s → %4s", percent(q.First), percent(q.Second))), Line(q.Question))
	}
	for _, note := range c.Notes {
		fmt.Fprintln(w, colours.paint(yellow, "note:"), Line(note))
	}
	_, err := fmt.Fprintf(w, "%s: from %s to %s, %s\n", colours.paint(verdictStyles[toneOf(c.Verdict)], string(c.Verdict)), percent(c.First.Score), percent(c.Second.Score), uplift(c.Difference))
	return err
}
