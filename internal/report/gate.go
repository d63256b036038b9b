package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/sys/tty"
)

// Gate is the Document of gate run.
type Gate contract.Gate

// changes are in the order that a reader needs them.
var changes = []contract.Change{
	contract.ChangeRegressed, contract.ChangeInDoubt, contract.ChangeImproved, contract.ChangeNeutral,
}

// toneOf picks the colour of a change.
func toneOf(c contract.Change) contract.Verdict {
	switch c {
	case contract.ChangeRegressed:
		return contract.VerdictFail
	case contract.ChangeInDoubt:
		return contract.VerdictInconclusive
	case contract.ChangeImproved:
		return contract.VerdictPass
	default:
		return "note"
	}
}

func paintChange(colours tty.Palette, c contract.Change, text string) string {
	return colours.Paint(verdictStyles[toneOf(c)], text)
}

func label(c contract.Change) string { return strings.ReplaceAll(string(c), "_", " ") }

// directions order the tasks that have the same change.
var directions = []contract.Direction{contract.DirectionFell, contract.DirectionRose, contract.DirectionLevel}

func (g Gate) gravestFirst() []contract.GatedTask {
	return slices.SortedStableFunc(slices.Values(g.Tasks), func(a, b contract.GatedTask) int {
		return cmp.Or(
			slices.Index(changes, a.Change)-slices.Index(changes, b.Change),
			slices.Index(directions, a.Direction)-slices.Index(directions, b.Direction))
	})
}

// headword is the first word of a task's row: its change if that is confirmed, and otherwise the way that it went.
func headword(t contract.GatedTask) string {
	confirmed := t.Change == contract.ChangeRegressed || t.Change == contract.ChangeImproved
	moved := t.Direction == contract.DirectionRose || t.Direction == contract.DirectionFell
	if moved && !confirmed {
		return string(t.Direction)
	}
	return label(t.Change)
}

// afterHeadword returns the rest of what a task's row says.
func afterHeadword(t contract.GatedTask) string {
	if t.Seen == "" {
		return ""
	}
	return ", " + t.Seen
}

// promotion says what becomes of the candidate.
func (g Gate) promotion() string {
	switch pr := g.PullRequest; {
	case !g.Promote:
		return "The candidate is not promoted."
	case pr == nil:
		return "The candidate can be promoted."
	case pr.Opened:
		return "Pull request: " + cmp.Or(pr.URL, pr.Branch)
	default:
		return fmt.Sprintf("The candidate can be promoted. Plan for --open-pr: "+
			"push %s to the new branch %s, and open the pull request %q into %s.",
			count(len(pr.Files), "file"), pr.Branch, pr.Title, cmp.Or(pr.Base, "the default branch"))
	}
}

// missed returns what the candidate failed in a task whose score dropped.
func missed(t contract.GatedTask) []shortfall {
	if t.Change != contract.ChangeRegressed && t.Change != contract.ChangeInDoubt {
		return nil
	}
	return shortfalls(t.Runs, "candidate")
}

// scoreCells returns a task's baseline, candidate, delta and trials, for a table.
func scoreCells(t contract.GatedTask) []string {
	return []string{
		fmt.Sprintf("%.3f", t.Baseline),
		fmt.Sprintf("%.3f", t.Candidate),
		fmt.Sprintf("%+.3f", t.Delta),
		strconv.Itoa(t.Trials),
	}
}

// taskTable returns a row for each task. If one is too long for a terminal of that width,
// what was seen goes below each row. A width of 0 is no limit.
func (g Gate) taskTable(colours tty.Palette, width int) string {
	tasks := g.gravestFirst()
	var aligned strings.Builder
	table := newTable(&aligned)
	fmt.Fprintln(table, "TASK\tBASELINE\tCANDIDATE\tDELTA\tTRIALS\tCHANGE")
	for _, t := range tasks {
		fmt.Fprintf(table, "%s\t%s\t\n", tty.Line(t.ID), strings.Join(scoreCells(t), "\t"))
	}
	_ = table.Flush() // a Builder does not fail
	head, rest, _ := strings.Cut(aligned.String(), "\n")
	figures := strings.Split(rest, "\n")
	tooWide := width > 0 && slices.ContainsFunc(tasks, func(t contract.GatedTask) bool {
		return utf8.RuneCountInString(figures[0]+headword(t)+afterHeadword(t)) > width
	})
	var rows strings.Builder
	fmt.Fprintln(&rows, head)
	for i, t := range tasks {
		seen := afterHeadword(t)
		if tooWide && seen != "" {
			seen = "\n  " + colours.Paint(tty.Dim, t.Seen)
		}
		fmt.Fprintln(&rows, figures[i]+paintChange(colours, t.Change, headword(t))+seen)
	}
	return rows.String()
}

// Text prints the changes, a row for each task, and the verdict with its reasons.
func (g Gate) Text(w io.Writer) error {
	colours := tty.PaletteFor(w)
	for _, c := range g.Changes {
		fmt.Fprintf(w, "%-9s %s\n", c.Status, tty.Line(c.Path))
	}
	printFaults(w, "", "", finding.Group(g.Findings), nil)
	fmt.Fprintf(w, "\n%s\n", g.taskTable(colours, tty.Width(w)))
	for _, t := range g.gravestFirst() {
		for _, s := range missed(t) {
			fmt.Fprintf(w, "%s: the candidate missed %s\n", tty.Line(t.ID), tty.Line(s.String()))
		}
		printKept(w, t.Runs)
	}
	printNotes(w, g.Notes)
	printAgent(w, g.Agent)
	fmt.Fprintf(w, "%s, after %s:\n", paintChange(colours, g.Verdict, string(g.Verdict)), count(g.Runs, "run"))
	for _, reason := range g.Reasons {
		fmt.Fprintf(w, "  - %s\n", tty.Line(reason))
	}
	_, err := fmt.Fprintln(w, tty.Line(g.promotion()))
	return err
}

// Markdown writes a summary, which is also the text of a pull request.
func (g Gate) Markdown(w io.Writer) error {
	fmt.Fprintf(w, "## Configuration gate: %s\n\n", g.Verdict)
	fmt.Fprintf(w, "%s against %s, in %s. %s\n\n",
		codeSpan(g.Candidate), codeSpan(g.Baseline), count(g.Runs, "run"), markdown(g.promotion()))
	for _, reason := range g.Reasons {
		fmt.Fprintf(w, "- %s\n", markdown(reason))
	}
	fmt.Fprintln(w)
	tableHead(w, "Task", "Baseline", "Candidate", "Delta", "Trials", "Change", "The candidate missed")
	for _, t := range g.gravestFirst() {
		cells := append([]string{markdown(t.ID)}, scoreCells(t)...)
		cells = append(cells, headword(t)+markdown(afterHeadword(t)), shortfallsCell(missed(t)))
		row(w, cells...)
	}
	if len(g.Changes) > 0 {
		fmt.Fprint(w, "\n### Changed files\n\n")
	}
	for _, c := range g.Changes {
		fmt.Fprintf(w, "- %s (%s)\n", codeSpan(c.Path), c.Status)
	}
	if len(g.Findings) > 0 {
		fmt.Fprint(w, "\n### New faults in the candidate\n\n")
		markdownFaults(w, finding.Group(g.Findings), nil)
	}
	fmt.Fprint(w, "\n### About the run\n")
	markdownNotes(w, g.Notes, g.Agent)
	return nil
}

// JUnit writes a test for each task, and one more if only the suite as a whole regressed.
func (g Gate) JUnit(w io.Writer) error {
	test := func(name string, c contract.Change, why string, trials []contract.Trial) junitCase {
		test := junitCase{
			Name:   tty.Line(name),
			Class:  "gate",
			Time:   totalMS(trials),
			Output: label(c) + ": " + tty.Plain(why),
		}
		if c == contract.ChangeRegressed {
			test.Failure = &junitFault{Message: tty.Line(why), Type: string(c), Details: tty.Plain(why)}
		}
		return test
	}
	var tests []junitCase
	for _, t := range g.Tasks {
		tests = append(tests, test(t.ID, t.Change, t.Why, t.Runs))
	}
	anyFailed := slices.ContainsFunc(tests, func(t junitCase) bool { return t.Failure != nil })
	if g.Verdict == contract.ChangeRegressed && !anyFailed {
		tests = append(tests, test("all tasks together", g.Verdict, strings.Join(g.Reasons, "; "), nil))
	}
	return writeJUnit(w, "gate", tests)
}

// filterLabels name the changes whose rows can begin with another word.
var filterLabels = map[contract.Change]string{
	contract.ChangeInDoubt: "fell, in doubt",
	contract.ChangeNeutral: "with no sure change",
}

type gatePage struct {
	Gate
	Rows []gateRow
}

type gateRow struct {
	contract.GatedTask
	Headword string
}

// HTML writes a page with the reasons, every trial, and the diff.
func (g Gate) HTML(w io.Writer) error {
	p := page{
		Kind:    "Configuration gate",
		Title:   g.Candidate + " against " + g.Baseline,
		Verdict: string(g.Verdict),
		Tone:    toneOf(g.Verdict),
		Summary: g.promotion(),
		Notes:   pageNotes(g.Notes, g.Agent),
	}
	tasks := map[contract.Change]int{}
	for _, t := range g.Tasks {
		tasks[t.Change]++
	}
	for _, c := range changes {
		p.Filters = append(p.Filters, filter{toneOf(c), cmp.Or(filterLabels[c], label(c)), tasks[c]})
	}
	body := gatePage{Gate: g}
	for _, t := range g.gravestFirst() {
		body.Rows = append(body.Rows, gateRow{GatedTask: t, Headword: headword(t)})
	}
	p.Body = body
	return writePage(w, "gate", p)
}
