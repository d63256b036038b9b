package report

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/sys/self"
	"skill-publish-verify/internal/sys/tty"
)

// Smoke is the Document of smoke, and of lint.
type Smoke struct {
	contract.Smoke
	// Details is as in Cases.
	Details func(i int) (*Details, error)
	// linted is set if the skills were only read, so that there is nothing to say of commands.
	linted bool
}

// LintDocument returns lint's result in the formats of smoke.
func LintDocument(result contract.Lint) Document {
	s := Smoke{linted: true, Details: func(int) (*Details, error) { return nil, nil }}
	s.Notes = result.Skipped
	for _, k := range result.Skills {
		s.Skills = append(s.Skills, contract.SmokedSkill{
			Path:       k.Path,
			Name:       k.Name,
			Verdict:    k.Verdict,
			Reason:     lintReason(k),
			Findings:   k.Findings,
			Error:      k.Error,
			Conditions: k.Conditions,
		})
	}
	return s
}

func (s Smoke) title() string {
	if s.linted {
		return "Lint"
	}
	return "Smoke test"
}

// Data returns what the envelope holds.
func (s Smoke) Data() any { return s.Smoke }

// cases returns the skills as a suite's cases, which are ordered, counted and paged in the same way.
func (s Smoke) cases() Cases {
	c := Cases{Suite: contract.Suite{Shard: s.Shard}, Details: s.Details, unit: "skill"}
	for _, k := range s.Skills {
		c.Cases = append(c.Cases, contract.CaseResult{
			Case:       k.Path,
			Skill:      k.Name,
			Verdict:    k.Verdict,
			Reason:     k.Reason,
			Findings:   k.Findings,
			Cached:     k.Cached,
			DurationMS: k.DurationMS,
			Error:      k.Error,
			Conditions: k.Conditions,
		})
	}
	return c
}

// reachedInOrder goes from the furthest that a command can get.
var reachedInOrder = []contract.Reached{
	contract.ReachedRan,
	contract.ReachedAccepted,
	contract.ReachedLoaded,
	contract.ReachedSkipped,
	contract.ReachedFailed,
}

// reach counts commands by how far they got.
type reach map[contract.Reached]int

func reachOf(skills ...contract.SmokedSkill) reach {
	r := reach{}
	for _, k := range skills {
		for _, c := range k.Commands {
			r[c.Reached]++
		}
	}
	return r
}

func (r reach) total() (n int) {
	for _, some := range r {
		n += some
	}
	return n
}

func (r reach) anyTried() bool { return r.total() > r[contract.ReachedSkipped] }

// String is "2 ran, 1 skipped", or says that nothing was tried.
func (r reach) String() string {
	var parts []string
	if !r.anyTried() {
		parts = append(parts, "nothing was tried")
	}
	for _, reached := range reachedInOrder {
		if r[reached] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", r[reached], reached))
		}
	}
	return strings.Join(parts, ", ")
}

// commandSummary is the line that sums up the commands of all skills.
func (s Smoke) commandSummary() string {
	r := reachOf(s.Skills...)
	summary := count(r.total(), "command") + ": " + r.String()
	excused := 0
	for _, k := range s.Skills {
		excused += len(k.Commands) - len(withoutExcused(k))
	}
	if excused > 0 {
		summary += fmt.Sprintf(" (%d for a fault that is known or ignored)", excused)
	}
	return summary
}

// totals is the line below the summary of a page or of Markdown.
func (s Smoke) totals() string {
	if !s.linted {
		return s.commandSummary()
	}
	var faults []finding.Fault
	for _, k := range s.Skills {
		faults = append(faults, finding.Group(k.Findings)...)
	}
	return faultCounts(faults)
}

// untriedPasses counts the skills that passed on reading alone.
func (s Smoke) untriedPasses() (n int) {
	for _, k := range s.Skills {
		if k.Verdict == contract.VerdictPass && !reachOf(k).anyTried() {
			n++
		}
	}
	return n
}

// caveats returns what limits the meaning of the summary.
func (s Smoke) caveats() []string {
	caveats := slices.Clone(s.Notes)
	if n := s.untriedPasses(); n > 0 && !s.linted {
		caveats = append(caveats, count(n, "skill")+" passed on reading alone, with no command to try")
	}
	if reachOf(s.Skills...)[contract.ReachedAccepted] > 0 {
		caveats = append(caveats, "an accepted command took its arguments and then stopped, as for want of your file or key")
	}
	return caveats
}

// Markdown writes a summary for a pull request or a CI job. Skills that pass with no warning are only counted.
func (s Smoke) Markdown(w io.Writer) error {
	c := s.cases()
	fmt.Fprintf(w, "## %s\n\n**%s**\n\n%s\n\n", s.title(), c.summary(tty.Palette{}), s.totals())
	for _, caveat := range s.caveats() {
		fmt.Fprintf(w, "Note: %s\n\n", markdown(caveat))
	}
	order := slices.DeleteFunc(c.gravestFirst(), func(i int) bool { return rank(c.Cases[i]) == rankClean })
	listed := order[:min(len(order), maxListed)]
	s.markdownTable(w, listed)
	if rest := len(order) - len(listed); rest > 0 {
		fmt.Fprintf(w, "\nAnd %s, none graver than these.\n", count(rest, "more skill"))
	}
	c.grid().markdown(w)
	for _, i := range listed {
		k := s.Skills[i]
		faults, rest := gravest(k.Findings)
		if len(faults) > 0 {
			fmt.Fprintf(w, "\n### %s: %s\n\n", codeSpan(k.Path), k.Verdict)
		}
		markdownFaults(w, faults, k.Commands)
		if rest > 0 {
			fmt.Fprintf(w, "\nAnd %s, which `--html` and `--json` give.\n", count(rest, "more finding"))
		}
	}
	return nil
}

func (s Smoke) markdownTable(w io.Writer, listed []int) {
	columns := func(verdict, skill, commands, why string) []string {
		if s.linted {
			return []string{verdict, skill, why}
		}
		return []string{verdict, skill, commands, why}
	}
	if len(listed) > 0 {
		tableHead(w, columns("Verdict", "Skill", "Commands", "Why")...)
	}
	for _, i := range listed {
		k := s.Skills[i]
		row(w, columns(string(k.Verdict), codeSpan(k.Path), reachOf(k).String(), markdown(shorten(k.Reason, 300)))...)
	}
}

// JUnit writes a test case for each skill. One that is inconclusive is an error to lint, which it fails,
// and skipped to smoke, which it does not.
func (s Smoke) JUnit(w io.Writer) error {
	var tests []junitCase
	for _, k := range s.Skills {
		var faults, commands strings.Builder
		printFaults(&faults, "", "", finding.Group(k.Findings), k.Commands)
		printCommands(&commands, "", k.Commands)
		test := junitCase{Name: tty.Line(k.Path), Class: tty.Line(k.Name), Time: millis(k.DurationMS)}
		if !s.linted {
			test.Output = reachOf(k).String() + "\n" + commands.String()
		}
		fault := &junitFault{Message: tty.Line(k.Reason), Type: string(k.Verdict), Details: faults.String()}
		switch {
		case k.Verdict == contract.VerdictPass:
			test.Output += faults.String()
		case k.Verdict == contract.VerdictFail:
			test.Failure = fault
		case s.linted:
			test.Error = fault
		default:
			test.Skipped = &junitSkip{Message: tty.Line(k.Reason)}
			test.Output += faults.String()
		}
		tests = append(tests, test)
	}
	if s.linted {
		return writeJUnit(w, "lint", tests)
	}
	return writeJUnit(w, "smoke", tests)
}

// SARIF writes the findings, with paths from the current directory.
func (s Smoke) SARIF(w io.Writer) error {
	linted := contract.Lint{Skipped: slices.Clone(s.Notes)}
	for _, k := range s.Skills {
		linted.Skills = append(linted.Skills, contract.LintedSkill{Path: k.Path, Findings: k.Findings, Error: k.Error})
		if k.Verdict == contract.VerdictInconclusive && k.Error == nil {
			linted.Skipped = append(linted.Skipped, k.Path+": "+k.Reason)
		}
	}
	base, err := filepath.Abs(".")
	if err != nil {
		return err
	}
	return contract.Encode(w, SARIF(linted, base, self.Version()))
}
