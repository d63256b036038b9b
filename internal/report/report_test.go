package report

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
)

func render(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var b strings.Builder
	if err := write(&b); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

// wantInOrder checks that text holds each of the parts, one after another.
func wantInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		_, rest, found = strings.Cut(rest, part)
		if !found {
			t.Fatalf("%q is missing or out of order in:\n%s", part, text)
		}
	}
}

func threeCases() Cases {
	cases := Cases{Details: func(int) (*Details, error) { return nil, nil }}
	cases.Cases = []contract.CaseResult{{Case: "good"}, {Case: "unsure"}, {Case: "bad"}}
	cases.Cases[0].Verdict = contract.VerdictPass
	cases.Cases[1].Verdict = contract.VerdictInconclusive
	cases.Cases[2].Verdict = contract.VerdictFail
	return cases
}

func TestWords(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{percent(0.99999), "99.9%"},
		{percent(1), "100%"},
		{seconds(1500), "1.5 s"},
		{size(1), "1 byte"},
		{shorten("abcdef", 3), "abc…"},
		{markdown("<b> `<b>`"), "&lt;b> `<b>`"},
		{codeSpan("a`b"), "`` a`b ``"},
		{string(spans("<b> `x`")), "&lt;b&gt; <code>x</code>"},
		{spent(contract.AgentUse{Name: "claude", Usage: contract.Usage{Calls: 2}}), "claude, 2 calls"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestFindingsInARowShareTheirFix(t *testing.T) {
	var b strings.Builder
	printFaults(&b, "", "skill", finding.Group([]contract.Finding{
		{Severity: contract.SeverityError, Kind: "k", File: "a.py", Line: 3, Message: "one", Fix: "mend it"},
		{Severity: contract.SeverityError, Kind: "k", Message: "two", Fix: "mend it"},
		{Severity: contract.SeverityNote, Kind: "k", Message: "three", Fix: "not shown"},
	}), nil)
	const want = "skill/a.py:3: error k: one\nerror k: two\n    fix: mend it\nnote k: three\n"
	if b.String() != want {
		t.Errorf("got:\n%s", &b)
	}
}

func TestGravestCaseComesFirst(t *testing.T) {
	cases := threeCases()
	wantInOrder(t, render(t, cases.Markdown), "1 pass, 1 fail, 1 inconclusive", "`bad`", "`unsure`", "`good`")
	wantInOrder(t, render(t, cases.HTML), "2 of 3 cases did not pass", ">bad<", ">unsure<", ">good<")
}

func TestJUnitCountsOutcomesAndKeepsNamesApart(t *testing.T) {
	cases := threeCases()
	cases.Cases[1].Case = "good"
	wantInOrder(t, render(t, cases.JUnit), `tests="3" failures="1" errors="1"`, `name="good"`, `name="good (2)"`)
}

func TestPageFailsIfDetailsCannotBeLoaded(t *testing.T) {
	lost := errors.New("lost")
	cases := threeCases()
	cases.Details = func(int) (*Details, error) { return nil, lost }
	if err := cases.HTML(io.Discard); !errors.Is(err, lost) {
		t.Errorf("got %v", err)
	}
}

func TestPageDropsOnlyWhatDoesNotFit(t *testing.T) {
	previews := []Preview{{Name: "long", Text: "123456"}, {Name: "short", Text: "123"}}
	details := Details{Previews: previews}
	left := room{previews: 5}
	trimmed := left.fit(&details)
	if !trimmed || details.Previews[0].Text != "" || details.Previews[1].Text != "123" || left.previews != 2 {
		t.Errorf("trimmed %v, with %+v left: %+v", trimmed, left, details.Previews)
	}
	if previews[0].Text == "" {
		t.Error("the caller's previews were changed")
	}
}

func TestAgentsHTMLIsShownAsText(t *testing.T) {
	html, err := markdownRenderer()("<div>\n\n*a* <b>")
	if err != nil {
		t.Fatal(err)
	}
	wantInOrder(t, string(html), "&lt;div&gt;", "<em>a</em> &lt;b&gt;")
}

func TestFilesAreCheckedBeforeAnyWork(t *testing.T) {
	dir := t.TempDir()
	page := filepath.Join(dir, "new", "page.html")
	input := filepath.Join(dir, "case.json")
	if err := os.WriteFile(input, []byte("{}"), 0o600); err != nil {
		t.Fatal(err)
	}
	for want, files := range map[string]Files{
		"named for two reports": {HTML: page, JUnit: page},
		"would replace":         {Markdown: input},
		"it is a directory":     {HTML: dir},
	} {
		if err := files.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOneBadFileDoesNotCostTheOthers(t *testing.T) {
	dir := t.TempDir()
	files := Files{HTML: dir, Markdown: filepath.Join(dir, "new", "summary.md")}
	if err := files.Write(threeCases()); contract.AsError(err).Code != contract.CodeInput {
		t.Errorf("got %v", err)
	}
	summary, _ := os.ReadFile(files.Markdown)
	wantInOrder(t, string(summary), "## Skill verification")
}
