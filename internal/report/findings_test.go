package report

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
)

const hostile = "<img src=x>\x1b[2J"

// missingImport returns the findings of one fault, as the release stored them: with no cause.
func missingImport() []contract.Finding {
	var findings []contract.Finding
	for _, f := range []contract.Finding{
		{Kind: contract.KindUndeclaredImport, File: "b.py", Line: 9, Message: "read", Fix: "Guess."},
		{Kind: contract.KindUndeclaredImport, File: "b.py", Line: 2, Message: "read", Fix: "Guess."},
		{Kind: contract.KindPackageAdded, Message: "installed", Fix: "Guess."},
		{Kind: contract.KindMissingModule, File: "a.py", Line: 1, Message: "a.py died", Fix: "Declare it."},
	} {
		f.Subject = "yaml"
		f.Severity = contract.SeverityError
		findings = append(findings, f)
	}
	return findings
}

// renderings returns each way that people are shown a verification.
func renderings(t *testing.T, facts *contract.Facts) map[string]string {
	t.Helper()
	details := &Details{Findings: facts.Findings, Scope: ScopeOf(facts)}
	cases := Cases{Details: func(int) (*Details, error) { return details, nil }}
	bounded, _ := finding.Bound(facts.Findings, 1)
	cases.Cases = []contract.CaseResult{{Case: "case.json", Verdict: contract.VerdictFail, Findings: bounded}}
	return map[string]string{
		"terminal": render(t, func(w io.Writer) error { return Result(w, &contract.Result{}, details) }),
		"facts":    VerifiedFacts(facts),
		"suite":    render(t, cases.Text),
		"markdown": render(t, cases.Markdown),
		"junit":    render(t, cases.JUnit),
		"page":     render(t, cases.HTML),
	}
}

func TestEveryRenderingShowsAFaultOnce(t *testing.T) {
	for _, findings := range [][]contract.Finding{missingImport(), finding.Settle(missingImport(), nil)} {
		facts := &contract.Facts{Judgment: contract.Judgment{Findings: findings}}
		for name, text := range renderings(t, facts) {
			wantInOrder(t, text, "a.py:1", "a.py died", "b.py:2, 9", "package_added, undeclared_import", "Declare it.")
			if strings.Count(text, "Declare it.") != 1 || strings.Contains(text, "Guess.") {
				t.Errorf("%s has more than one fix:\n%s", name, text)
			}
		}
	}
}

func TestLintCountsCausesAndKeepsSkillsApart(t *testing.T) {
	findings := finding.Settle(missingImport()[:2], nil)
	result := contract.Lint{Skills: []contract.LintedSkill{
		{Path: "one", Verdict: contract.VerdictFail, Findings: findings},
		{Path: "two", Verdict: contract.VerdictFail, Findings: findings},
	}}
	text := render(t, func(w io.Writer) error { return Lint(w, result) })
	wantInOrder(t, text, "one/b.py:9: error", "also at: one/b.py:2", "two/b.py:9: error", "2 errors, 0 warnings")
}

func TestLongListsAreCutByCauseAndPlace(t *testing.T) {
	var facts contract.Facts
	for i := range maxPlaces + 7 {
		facts.Findings = append(facts.Findings, contract.Finding{Cause: "many", File: "a.py", Line: i + 1})
	}
	for i := range maxFaults + 1 {
		facts.Findings = append(facts.Findings, contract.Finding{Cause: fmt.Sprint(i)})
	}
	all := renderings(t, &facts)
	for _, name := range []string{"terminal", "suite", "markdown", "junit"} {
		wantInOrder(t, all[name], "99, 100", "7 more", "2 more findings in the report")
	}
}

func TestSummariesDoWithoutDamagedDetails(t *testing.T) {
	cases := Cases{Details: func(int) (*Details, error) { return nil, errors.New("damaged") }}
	cases.Cases = []contract.CaseResult{{Findings: missingImport()}}
	for _, write := range []func(io.Writer) error{cases.Text, cases.Markdown, cases.JUnit} {
		wantInOrder(t, render(t, write), "a.py died")
	}
}

func TestScopeIsShown(t *testing.T) {
	facts := &contract.Facts{
		Trace:     contract.TraceInterpreters,
		TraceNote: "ptrace was refused",
		Unmet:     []contract.Unmet{{Name: "ffmpeg", Message: "ffmpeg is not on PATH"}},
	}
	facts.Coverage = &contract.Coverage{Scripts: []string{"a.py", "b.py"}, Ran: []string{"b.py"}}
	all := renderings(t, facts)
	for _, name := range []string{"terminal", "suite", "facts", "page"} {
		wantInOrder(t, all[name], "1 of 2 documented scripts ran")
		wantInOrder(t, all[name], "ffmpeg is not on PATH")
		wantInOrder(t, all[name], "only Python, Node", "ptrace was refused")
	}
	for _, name := range []string{"facts", "page"} {
		wantInOrder(t, all[name], "Ran", "b.py", "Did not run", "a.py")
	}
}

func TestAFullScopeWithNoScriptsIsNotMentioned(t *testing.T) {
	facts := &contract.Facts{Trace: contract.TraceProcesses}
	facts.Coverage = &contract.Coverage{}
	for name, text := range renderings(t, facts) {
		for _, words := range []string{"documented script", "only Python", "nmet"} {
			if strings.Contains(text, words) {
				t.Errorf("%s says %q", name, words)
			}
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	facts := &contract.Facts{
		Trace:     contract.TraceInterpreters,
		TraceNote: hostile,
		Unmet:     []contract.Unmet{{Name: "x", Message: hostile}},
	}
	facts.Coverage = &contract.Coverage{Scripts: []string{hostile, hostile + "2"}, Ran: []string{hostile}}
	facts.Findings = []contract.Finding{{Cause: "c", File: hostile}, {Cause: "c", File: hostile + "2"}}
	for name, text := range renderings(t, facts) {
		isMarkup := name == "page" || name == "junit"
		if strings.Contains(text, "\x1b") || isMarkup && strings.Contains(text, "<img src=x") {
			t.Errorf("%s lets it through:\n%s", name, text)
		}
	}
}
