package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/tty"
)

// Scope is what limits how much a run can show: the scripts that it tried, what the machine lacked, and the trace.
// A result that an earlier release stored has none of it.
type Scope struct {
	Coverage  *contract.Coverage `json:"coverage,omitempty"`
	Unmet     []contract.Unmet   `json:"unmet,omitempty"`
	Trace     contract.Trace     `json:"trace,omitempty"`
	TraceNote string             `json:"trace_note,omitempty"`
}

// ScopeOf returns the scope of a run.
func ScopeOf(facts *contract.Facts) Scope {
	return Scope{Coverage: facts.Coverage, Unmet: facts.Unmet, Trace: facts.Trace, TraceNote: facts.TraceNote}
}

// maxScripts bounds a list of scripts in a page or a report.
const maxScripts = 50

// scripts is a bounded list of names.
type scripts struct {
	Names   []string
	Omitted int
}

func someScripts(names []string, limit int) scripts {
	shown := min(len(names), limit)
	return scripts{Names: names[:shown], Omitted: len(names) - shown}
}

// coverage is a Coverage as it is shown. Its Summary is "" if the skill documents no script.
type coverage struct {
	Summary     string
	Ran, NotRun scripts
}

func coverageOf(c *contract.Coverage, limit int) coverage {
	if c == nil || len(c.Scripts) == 0 {
		return coverage{}
	}
	ran := map[string]bool{}
	for _, name := range c.Ran {
		ran[name] = true
	}
	notRun := slices.DeleteFunc(slices.Clone(c.Scripts), func(name string) bool { return ran[name] })
	return coverage{
		Summary: fmt.Sprintf("%d of %s ran", len(c.Ran), count(len(c.Scripts), "documented script")),
		Ran:     someScripts(c.Ran, limit),
		NotRun:  someScripts(notRun, limit),
	}
}

// traceLimit says what was not observed and why, or is "" if every process was.
func traceLimit(s Scope) string {
	if s.Trace != contract.TraceInterpreters {
		return ""
	}
	const text = "only Python, Node and each step's status were observed"
	if s.TraceNote == "" {
		return text
	}
	return text + "; " + s.TraceNote
}

// printCoverage names the scripts that ran, since the reason of a pass names those that did not.
func (s Scope) printCoverage(w io.Writer) {
	c := coverageOf(s.Coverage, 3)
	if len(c.Ran.Names) > 0 {
		c.Summary += ": " + strings.Join(c.Ran.Names, ", ") + excerpt.AndMore(c.Ran.Omitted)
	}
	if c.Summary != "" {
		fmt.Fprintln(w, "coverage:", tty.Line(c.Summary))
	}
}

// printUnmet prints what this machine lacks, unless one of the findings says that already.
func (s Scope) printUnmet(w io.Writer, indent string, findings []contract.Finding) {
	for _, need := range s.Unmet {
		if !slices.ContainsFunc(findings, func(f contract.Finding) bool { return f.Subject == need.Name }) {
			fmt.Fprintf(w, "%sunmet: %s\n", indent, tty.Line(need.Message))
		}
	}
}

func printTrace(w io.Writer, limit string) {
	if limit != "" {
		fmt.Fprintln(w, "trace:", tty.Line(limit))
	}
}

// markdown writes the items of a list.
func (s Scope) markdown(w io.Writer) {
	if limit := traceLimit(s); limit != "" {
		fmt.Fprintf(w, "- Trace: %s\n", markdown(limit))
	}
	if c := coverageOf(s.Coverage, maxScripts); c.Summary != "" {
		fmt.Fprintf(w, "- Coverage: %s\n", c.Summary)
		c.Ran.markdown(w, "Ran")
		c.NotRun.markdown(w, "Did not run")
	}
	for _, need := range s.Unmet {
		fmt.Fprintf(w, "- Unmet on this machine: %s\n", markdown(need.Message))
	}
}

func (s scripts) markdown(w io.Writer, label string) {
	if len(s.Names) > 0 {
		fmt.Fprintf(w, "  - %s: %s%s\n", label, codeSpans(s.Names), excerpt.AndMore(s.Omitted))
	}
}
