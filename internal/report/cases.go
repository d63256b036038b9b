package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/tty"
)

// Cases is the Document of a suite, or of a single verification.
type Cases struct {
	contract.Suite
	// Details loads the details of the i-th case, or returns nil if it could not be run.
	// They are loaded one at a time, so that a suite of any size fits in memory.
	Details func(i int) (*Details, error)
	// unit is what a case is called, if not that.
	unit string
}

func (c Cases) noun() string { return cmp.Or(c.unit, "case") }

// Data returns what the envelope holds.
func (c Cases) Data() any { return c.Suite }

// maxListed bounds the cases that a Markdown summary details; CI systems limit its size.
const maxListed = 50

// gravestFirst returns the indexes of the cases: failures, the inconclusive, passes with findings, and the rest.
func (c Cases) gravestFirst() []int {
	order := make([]int, len(c.Cases))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(rank(c.Cases[a]), rank(c.Cases[b])) })
	return order
}

const (
	rankFailed = iota
	rankInconclusive
	rankWarned
	rankClean
)

func rank(r contract.CaseResult) int {
	switch {
	case r.Verdict == contract.VerdictInconclusive:
		return rankInconclusive
	case r.Verdict != contract.VerdictPass:
		return rankFailed
	case warnings(r.Findings) > 0:
		return rankWarned
	default:
		return rankClean
	}
}

func (c Cases) usedAgent() bool { return c.Agent != nil && c.Agent.Usage.Calls > 0 }

func warnings(findings []contract.Finding) int {
	return countFaults(finding.Group(findings), contract.SeverityWarning)
}

// load returns the i-th case with all its findings, which its result may have cut short, and its scope.
// Only a page needs the details, so here the result stands in for those that cannot be read.
func (c Cases) load(i int) (contract.CaseResult, Scope) {
	r := c.Cases[i]
	details, err := c.Details(i)
	if err != nil || details == nil {
		return r, Scope{}
	}
	r.Findings = details.Findings
	return r, details.Scope
}

// summary is the line that sums the cases up.
func (c Cases) summary(colours tty.Palette) string {
	text := count(len(c.Cases), c.noun())
	if c.Shard != "" {
		text += " in shard " + c.Shard
	}
	text += ": " + tally(colours, c.Count)
	cached := 0
	for _, r := range c.Cases {
		if r.Cached {
			cached++
		}
	}
	if cached > 0 {
		text += fmt.Sprintf(" (%d cached)", cached)
	}
	return text
}

// Text prints each case, with its findings, and a summary.
func (c Cases) Text(w io.Writer) error {
	var traceLimits []string
	for i := range c.Cases {
		r, scope := c.load(i)
		printCase(w, r, scope)
		if limit := traceLimit(scope); !slices.Contains(traceLimits, limit) {
			traceLimits = append(traceLimits, limit)
		}
	}
	c.grid().print(w)
	for _, limit := range traceLimits {
		printTrace(w, limit)
	}
	if c.usedAgent() {
		printAgent(w, *c.Agent)
	}
	printNotes(w, c.notes())
	_, err := fmt.Fprintln(w, c.summary(tty.PaletteFor(w)))
	return err
}

// notes say what the cases leave unverified.
func (c Cases) notes() []string {
	if c.WithoutCase == 0 {
		return c.Notes
	}
	const maxNamed = 3
	named := c.WithoutCasePaths[:min(len(c.WithoutCasePaths), maxNamed)]
	verb := "have"
	if c.WithoutCase == 1 {
		verb = "has"
	}
	return append(slices.Clip(c.Notes), fmt.Sprintf(
		`%s with scripts %s no case: %s%s. To make one: %s SKILL_DIR --demand "TEXT" --record`,
		count(c.WithoutCase, "skill"), verb, strings.Join(named, ", "), excerpt.AndMore(c.WithoutCase-len(named)),
		contract.Tool))
}

func printCase(w io.Writer, r contract.CaseResult, scope Scope) {
	const indent = "    "
	note := seconds(r.DurationMS)
	if r.Cached {
		note = "cached"
	} else if r.Repeated {
		note += ", run again alone"
	}
	if r.Evidence == contract.EvidenceSelfReported {
		note += ", no command observed"
	} else if c := coverageOf(scope.Coverage, 0); c.Summary != "" {
		note += ", " + c.Summary
	}
	printOutcome(w, r.Verdict, r.Case, note)
	printGravest(w, indent, r.Findings)
	for _, change := range r.Updated {
		fmt.Fprintln(w, tty.Wrap(indent+"updated: "+tty.Line(change), indent+indent, tty.Width(w)))
	}
	scope.printUnmet(w, indent, r.Findings)
	if r.Verdict != contract.VerdictPass {
		fmt.Fprintln(w, indent+strings.ReplaceAll(reasonLines(r), "\n", "\n"+indent))
		if r.ReportPath != "" {
			fmt.Fprintf(w, "%sreport: %s\n", indent, tty.Line(r.ReportPath))
		}
	}
}

// reasonLines keeps the lines of an error, which the suite has laid out with tty.Message. Any other reason is one line.
func reasonLines(r contract.CaseResult) string {
	if r.Error != nil {
		return tty.Plain(r.Reason)
	}
	return tty.Line(r.Reason)
}

// Markdown writes a summary for a pull request or a CI job.
func (c Cases) Markdown(w io.Writer) error {
	fmt.Fprintf(w, "## Skill verification\n\n**%s**\n\n", c.summary(tty.Palette{}))
	if c.usedAgent() {
		fmt.Fprintf(w, "Agent: %s\n\n", markdown(spent(*c.Agent)))
	}
	for _, note := range c.notes() {
		fmt.Fprintf(w, "Note: %s\n\n", markdown(note))
	}
	order := c.gravestFirst()
	listed := order[:min(len(order), maxListed)]
	tableHead(w, "Verdict", "Case", "Why")
	for _, i := range listed {
		r := c.Cases[i]
		row(w, string(r.Verdict), codeSpan(r.Case), markdown(shorten(r.Reason, 300)))
	}
	if rest := len(order) - len(listed); rest > 0 {
		fmt.Fprintf(w, "\nAnd %s, none graver than these.\n", count(rest, "more case"))
	}
	c.grid().markdown(w)
	for _, i := range listed {
		if len(c.Cases[i].Findings) == 0 {
			continue
		}
		r, _ := c.load(i)
		fmt.Fprintf(w, "\n### %s: %s\n\n", codeSpan(r.Case), r.Verdict)
		faults, rest := gravest(r.Findings)
		markdownFaults(w, faults, nil)
		if rest > 0 {
			fmt.Fprintf(w, "\nAnd %s in the report.\n", count(rest, "more finding"))
		}
	}
	return nil
}

// JUnit writes a test case for each case: fail is a failure, and inconclusive an error.
func (c Cases) JUnit(w io.Writer) error {
	var tests []junitCase
	for i := range c.Cases {
		r, _ := c.load(i)
		var details strings.Builder
		printGravest(&details, "", r.Findings)
		test := junitCase{Name: tty.Line(r.Case), Class: tty.Line(cmp.Or(r.Skill, "case")), Time: millis(r.DurationMS)}
		fault := &junitFault{
			Message: tty.Line(r.Reason),
			Type:    string(r.Verdict),
			Details: cmp.Or(details.String(), tty.Plain(r.Reason)),
		}
		switch r.Verdict {
		case contract.VerdictPass:
			test.Output = details.String()
		case contract.VerdictFail:
			test.Failure = fault
		default:
			test.Error = fault
		}
		tests = append(tests, test)
	}
	return writeJUnit(w, "suite", tests)
}
