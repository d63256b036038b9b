package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"skill-publish-verify/contract"
)

// Gate is the Document of gate run.
type Gate contract.Gate

// changes are in the order that a reader needs them.
var changes = []contract.Change{contract.ChangeRegressed, contract.ChangeInDoubt, contract.ChangeImproved, contract.ChangeNeutral}

func toneOf(c contract.Change) contract.Verdict {
	return [...]contract.Verdict{contract.VerdictFail, contract.VerdictInconclusive, contract.VerdictPass, "note"}[slices.Index(changes, c)]
}

func label(c contract.Change) string { return strings.ReplaceAll(string(c), "_", " ") }

func (g Gate) gravestFirst() []contract.GatedTask {
	return slices.SortedStableFunc(slices.Values(g.Tasks), func(a, b contract.GatedTask) int {
		return slices.Index(changes, a.Change) - slices.Index(changes, b.Change)
	})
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
		return fmt.Sprintf("The candidate can be promoted. Plan for --open-pr: push %s to the new branch %s, and open the pull request %q into %s.",
			count(len(pr.Files), "file"), pr.Branch, pr.Title, cmp.Or(pr.Base, "the default branch"))
	}
}

// lapses are what the candidate failed in a task that dropped.
func lapses(t contract.GatedTask) []shortfall {
	if t.Change != contract.ChangeRegressed && t.Change != contract.ChangeInDoubt {
		return nil
	}
	return shortfalls(t.Runs, "candidate")
}

// Text prints the changes, a row for each task, and the verdict with its reasons.
func (g Gate) Text(w io.Writer) error {
	colours := paletteFor(w)
	for _, c := range g.Changes {
		fmt.Fprintf(w, "%-9s %s\n", c.Status, Line(c.Path))
	}
	Findings(w, "", g.Findings)
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nTASK\tBASELINE\tCANDIDATE\tDELTA\tTRIALS\tCHANGE")
	for _, t := range g.gravestFirst() {
		fmt.Fprintf(table, "%s\t%.3f\t%.3f\t%+.3f\t%d\t%s\n", Line(t.ID), t.Baseline, t.Candidate, t.Delta, t.Trials, colours.paint(verdictStyles[toneOf(t.Change)], label(t.Change)))
	}
	fmt.Fprintln(table)
	_ = table.Flush() // a failure shows in the last write
	for _, t := range g.gravestFirst() {
		for _, s := range lapses(t) {
			fmt.Fprintf(w, "%s: the candidate missed %s\n", Line(t.ID), Line(s.String()))
		}
		printKept(w, t.Runs)
	}
	printNotes(w, g.Notes, g.Agent)
	fmt.Fprintf(w, "%s, after %s:\n", colours.paint(verdictStyles[toneOf(g.Verdict)], string(g.Verdict)), count(g.Runs, "run"))
	for _, reason := range g.Reasons {
		fmt.Fprintf(w, "  - %s\n", Line(reason))
	}
	_, err := fmt.Fprintln(w, Line(g.promotion()))
	return err
}

// Markdown writes a summary, which is also the text of a pull request.
func (g Gate) Markdown(w io.Writer) error {
	fmt.Fprintf(w, "## Configuration gate: %s\n\n%s against %s, in %s. %s\n\n", g.Verdict, codeSpan(g.Candidate), codeSpan(g.Baseline), count(g.Runs, "run"), markdown(g.promotion()))
	for _, reason := range g.Reasons {
		fmt.Fprintf(w, "- %s\n", markdown(reason))
	}
	fmt.Fprintln(w)
	tableHead(w, "Task", "Baseline", "Candidate", "Delta", "Trials", "Change", "The candidate missed")
	for _, t := range g.gravestFirst() {
		var missed []string
		for _, s := range lapses(t) {
			missed = append(missed, markdown(s.String()))
		}
		row(w, markdown(t.ID), fmt.Sprintf("%.3f", t.Baseline), fmt.Sprintf("%.3f", t.Candidate), fmt.Sprintf("%+.3f", t.Delta), fmt.Sprint(t.Trials), label(t.Change), strings.Join(missed, "; "))
	}
	if len(g.Changes) > 0 {
		fmt.Fprint(w, "\n### Changed files\n\n")
	}
	for _, c := range g.Changes {
		fmt.Fprintf(w, "- %s (%s)\n", codeSpan(c.Path), c.Status)
	}
	if len(g.Findings) > 0 {
		fmt.Fprint(w, "\n### New faults in the candidate\n\n")
		markdownFindings(w, g.Findings)
	}
	fmt.Fprint(w, "\n### About the run\n")
	markdownNotes(w, g.Notes, g.Agent)
	return nil
}

// JUnit writes a test for each task, and one more if only the suite as a whole regressed.
func (g Gate) JUnit(w io.Writer) error {
	test := func(name string, c contract.Change, why string, trials []contract.Trial) junitCase {
		test := junitCase{Name: Line(name), Class: "gate", Time: totalMS(trials), Output: label(c) + ": " + Plain(why)}
		if c == contract.ChangeRegressed {
			test.Failure = &junitFault{Message: Line(why), Type: string(c), Details: Plain(why)}
		}
		return test
	}
	var tests []junitCase
	for _, t := range g.Tasks {
		tests = append(tests, test(t.ID, t.Change, t.Why, t.Runs))
	}
	if g.Verdict == contract.ChangeRegressed && !slices.ContainsFunc(tests, func(t junitCase) bool { return t.Failure != nil }) {
		tests = append(tests, test("all tasks together", g.Verdict, strings.Join(g.Reasons, "; "), nil))
	}
	return writeJUnit(w, "gate", tests)
}

// HTML writes a page with the reasons, every trial, and the diff.
func (g Gate) HTML(w io.Writer) error {
	p := page{Kind: "Configuration gate", Title: g.Candidate + " against " + g.Baseline, Verdict: string(g.Verdict), Tone: toneOf(g.Verdict), Summary: g.promotion(), Notes: pageNotes(g.Notes, g.Agent)}
	for _, c := range changes {
		n := len(slices.DeleteFunc(slices.Clone(g.Tasks), func(t contract.GatedTask) bool { return t.Change != c }))
		p.Filters = append(p.Filters, filter{toneOf(c), label(c), n})
	}
	g.Tasks = g.gravestFirst()
	p.Body = g
	return writePage(w, "gate", p)
}

// Configuration prints the files of a configuration, how they differ from a baseline, and their faults.
func Configuration(w io.Writer, c contract.Configuration) error {
	colours, table := paletteFor(w), tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "FILE\tKIND\tREAD BY")
	for _, f := range c.Files {
		fmt.Fprintf(table, "%s\t%s\t%s\n", Line(f.Path), f.Kind, strings.Join(f.Agents, ", "))
	}
	_ = table.Flush() // a failure shows in the last write
	for _, change := range c.Changes {
		fmt.Fprintf(w, "\n%s\n", colours.paint(bold, change.Status+" "+Line(change.Path)))
		for _, line := range diffLines(change.Diff) {
			fmt.Fprintln(w, colours.paint(verdictStyles[line.Tone], line.Text))
		}
	}
	fmt.Fprintln(w)
	Findings(w, "", c.Findings)
	_, err := fmt.Fprintf(w, "%s, %d changed, %s\n", count(len(c.Files), "file"), len(c.Changes), count(len(c.Findings), "finding"))
	return err
}

type diffLine struct {
	Tone contract.Verdict
	Text string
}

func diffLines(diff string) (lines []diffLine) {
	for line := range strings.Lines(Plain(diff)) {
		lines = append(lines, diffLine{map[byte]contract.Verdict{'+': contract.VerdictPass, '-': contract.VerdictFail}[line[0]], strings.TrimSuffix(line, "\n")})
	}
	return lines
}

// TaskList prints a row for each task.
func TaskList(w io.Writer, list contract.TaskList) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tAGENT\tCHECKS\tCRITERIA\tTITLE")
	for _, t := range list.Tasks {
		fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%s\n", Line(t.ID), Line(cmp.Or(t.Agent, "any")), t.Checks, t.Criteria, Line(t.Title))
	}
	return table.Flush()
}
