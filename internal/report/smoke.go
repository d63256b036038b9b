package report

import (
	"fmt"
	"io"
	"path/filepath"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/sys/self"
	"skill-publish-verify/internal/sys/tty"
)

// Smoke is the Document of smoke.
type Smoke struct {
	contract.Smoke
	// Details is as in Cases.
	Details func(i int) (*Details, error)
}

// Data returns what the envelope holds.
func (s Smoke) Data() any { return s.Smoke }

func (s Smoke) cases() Cases {
	c := Cases{Suite: contract.Suite{Shard: s.Shard}, Details: s.Details}
	for _, k := range s.Skills {
		c.Cases = append(c.Cases, contract.CaseResult{
			Case: k.Path, Skill: k.Name, Verdict: k.Verdict, Reason: k.Reason, Findings: k.Findings,
			Cached: k.Cached, DurationMS: k.DurationMS, Error: k.Error,
		})
	}
	return c
}

// Text prints each skill, with its findings and commands.
func (s Smoke) Text(w io.Writer) error {
	for _, k := range s.Skills {
		printOutcome(w, k.Verdict, k.Path, k.Reason)
		printFaults(w, "    ", "", finding.Group(k.Findings))
		for _, c := range k.Commands {
			fmt.Fprintf(w, "    %s  %s:%d  %s  %s\n", c.Reached, c.File, c.Line, tty.Line(c.Command), tty.Line(c.Reason))
		}
	}
	_, err := fmt.Fprintf(w, "%s: %s\n", count(len(s.Skills), "skill"), tally(tty.PaletteFor(w), s.Count))
	return err
}

// HTML writes one page with all skills, the gravest first.
func (s Smoke) HTML(w io.Writer) error { return s.cases().HTML(w) }

// Markdown writes a summary for a pull request or a CI job.
func (s Smoke) Markdown(w io.Writer) error { return s.cases().Markdown(w) }

// JUnit writes a test case for each skill.
func (s Smoke) JUnit(w io.Writer) error { return s.cases().JUnit(w) }

// SARIF writes the findings as lint does.
func (s Smoke) SARIF(w io.Writer) error {
	linted := contract.Lint{Skipped: s.Notes}
	for _, k := range s.Skills {
		linted.Skills = append(linted.Skills, contract.LintedSkill{Path: k.Path, Findings: k.Findings, Error: k.Error})
	}
	base, err := filepath.Abs(".")
	if err != nil {
		return err
	}
	return contract.Encode(w, SARIF(linted, base, self.Version()))
}
