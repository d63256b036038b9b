package report

import (
	"fmt"
	"io"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/tty"
)

// Check is the Document of the check command.
type Check contract.Check

func (c Check) passed() (n int) {
	for _, t := range c.Tasks {
		if t.Passed {
			n++
		}
	}
	return n
}

// figures sum the check up, a line each.
func (c Check) figures() (lines []string) {
	if len(c.Tasks) > 0 {
		lines = append(lines, fmt.Sprintf("%d of %s passed", c.passed(), count(len(c.Tasks), "task")))
	}
	if len(c.Tasks) > 0 && c.Trials > 1 {
		lines = append(lines, fmt.Sprintf("pass@1 %s, pass@%d %s, pass^%d %s",
			percent(c.PassRate), c.Trials, percent(c.PassAtK), c.Trials, percent(c.PassHatK)))
	}
	if c.Uplift != nil {
		lines = append(lines, "uplift over no skill: "+uplift(*c.Uplift))
	}
	if t := c.Triggers; t != nil {
		orNone := func(share *float64) string {
			if share == nil {
				return "undefined"
			}
			return percent(*share)
		}
		lines = append(lines, fmt.Sprintf("triggers of %s: precision %s, recall %s",
			t.Skill, orNone(t.Precision), orNone(t.Recall)))
	}
	return lines
}

func (c Check) score(t contract.CheckedTask) string {
	text := fmt.Sprintf("%d/%d", t.Passes, c.Trials)
	if t.PassesWithout != nil {
		text += fmt.Sprintf(", without the skill %d/%d", *t.PassesWithout, c.Trials)
	}
	return text
}

// queryRow is a query with how it went.
type queryRow struct {
	Query, Outcome string
	Verdict        contract.Verdict
}

func (c Check) queries() (rows []queryRow) {
	if c.Triggers == nil {
		return nil
	}
	for _, q := range c.Triggers.Queries {
		should := "should not trigger"
		if q.ShouldTrigger {
			should = "should trigger"
		}
		rows = append(rows, queryRow{
			Query:   q.Query,
			Outcome: fmt.Sprintf("%s; did in %d of %d", should, q.Activations, c.Trials),
			Verdict: passOrFail(q.Triggered == q.ShouldTrigger),
		})
	}
	return rows
}

// Text prints each task with what it lacked, and the figures.
func (c Check) Text(w io.Writer) error {
	for _, t := range c.Tasks {
		printOutcome(w, passOrFail(t.Passed), tty.Line(t.ID), c.score(t))
		for _, s := range shortfalls(t.Runs, "skill") {
			fmt.Fprintf(w, "    missing %s\n", tty.Line(s.String()))
		}
		printKept(w, t.Runs)
	}
	for _, q := range c.queries() {
		printOutcome(w, q.Verdict, shorten(tty.Line(q.Query), 70), q.Outcome)
	}
	printNotes(w, c.Notes)
	printAgent(w, c.Agent)
	_, err := fmt.Fprintln(w, tty.Plain(strings.Join(c.figures(), "\n")))
	return err
}

// Markdown writes the figures, and a row for each task and query.
func (c Check) Markdown(w io.Writer) error {
	fmt.Fprint(w, "## Skill check\n\n")
	for _, line := range c.figures() {
		fmt.Fprintf(w, "- **%s**\n", markdown(line))
	}
	fmt.Fprintln(w)
	if len(c.Tasks) > 0 {
		tableHead(w, "Result", "Task", "Skill", "Passes", "Missing")
	}
	for _, t := range c.Tasks {
		missing := shortfallsCell(shortfalls(t.Runs, "skill"))
		row(w, string(passOrFail(t.Passed)), markdown(t.ID), markdown(t.Skill), c.score(t), missing)
	}
	if c.Triggers != nil {
		fmt.Fprintln(w)
		tableHead(w, "Result", "Query", "Outcome")
	}
	for _, q := range c.queries() {
		row(w, string(q.Verdict), markdown(shorten(q.Query, 300)), q.Outcome)
	}
	markdownNotes(w, c.Notes, c.Agent)
	return nil
}

// JUnit writes a test for each task and query.
func (c Check) JUnit(w io.Writer) error {
	var tests []junitCase
	for _, t := range c.Tasks {
		test := junitCase{Name: tty.Line(t.ID), Class: tty.Line(t.Skill), Time: totalMS(t.Runs)}
		if !t.Passed {
			test.Failure = &junitFault{Message: tty.Line("missing " + strings.Join(t.Missing, "; ")), Type: "fail"}
			for _, s := range shortfalls(t.Runs, "skill") {
				test.Failure.Details += tty.Line(s.String()) + "\n"
			}
		}
		tests = append(tests, test)
	}
	for _, q := range c.queries() {
		test := junitCase{Name: tty.Line(q.Query), Class: tty.Line(c.Triggers.Skill) + ".triggers"}
		if q.Verdict != contract.VerdictPass {
			test.Failure = &junitFault{Message: q.Outcome, Type: "fail", Details: q.Outcome}
		}
		tests = append(tests, test)
	}
	return writeJUnit(w, "check", tests)
}

// HTML writes a page with every trial.
func (c Check) HTML(w io.Writer) error {
	type taskRow struct {
		contract.CheckedTask
		Score string
	}
	body := struct {
		Tasks   []taskRow
		Queries []queryRow
	}{Queries: c.queries()}
	for _, passed := range []bool{false, true} {
		for _, t := range c.Tasks {
			if t.Passed == passed {
				body.Tasks = append(body.Tasks, taskRow{t, c.score(t)})
			}
		}
	}
	figures := c.figures()
	tone := passOrFail(contract.Check(c).Failures() == 0)
	return writePage(w, "check", page{
		Kind:    "Skill check",
		Title:   figures[0],
		Verdict: string(tone),
		Tone:    tone,
		Summary: strings.Join(figures[1:], "; "),
		Notes:   pageNotes(c.Notes, c.Agent),
		Filters: []filter{
			{contract.VerdictFail, "fail", len(c.Tasks) - c.passed()},
			{contract.VerdictPass, "pass", c.passed()},
		},
		Body: body,
	})
}
