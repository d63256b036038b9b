package report

import (
	"strings"
	"testing"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
)

func TestSARIFDescribesEachKindOnceFromTheCatalogue(t *testing.T) {
	kind := finding.UnknownFlag
	findings := []contract.Finding{{Kind: kind.Name, Subject: "--a"}, {Kind: kind.Name, Subject: "--b"}}
	result := contract.Lint{Skills: []contract.LintedSkill{{Path: "demo", Findings: findings}}}
	rules := SARIF(result, "/", "v1").Runs[0].Tool.Driver.Rules
	if len(rules) != 1 {
		t.Fatalf("got %d rules, want 1", len(rules))
	}
	rule := rules[0]
	if rule.ShortDescription.Text != kind.Summary || rule.Default.Level != kind.Severity {
		t.Errorf("%+v does not describe %+v", rule, kind)
	}
	if !strings.Contains(rule.Help.Markdown, kind.Example) || !strings.Contains(rule.Help.Text, kind.Fix) {
		t.Errorf("the help lacks the example or the fix: %+v", rule.Help)
	}
}

func TestSARIFHasAResultForEachCause(t *testing.T) {
	results := func(dir string, shift int) []sarifResult {
		findings := missingImport()[:2]
		for i := range findings {
			findings[i].Line += shift
		}
		skills := []contract.LintedSkill{{Path: dir, Findings: finding.Settle(findings, nil)}}
		return SARIF(contract.Lint{Skills: skills}, "/repo", "v1").Runs[0].Results
	}
	got := results("one", 0)
	if len(got) != 1 || len(got[0].Locations) != 1 || len(got[0].Related) != 1 {
		t.Fatalf("got %+v", got)
	}
	related := got[0].Related[0]
	if related.ID != 1 || related.Physical.Artifact.URI != "one/b.py" || related.Physical.Region.StartLine != 2 {
		t.Errorf("the related location is %+v", related)
	}
	wantInOrder(t, got[0].Message.Text, "Also at [b.py:2](1).")
	if moved := results("/repo/one", 5); moved[0].Fingerprints != got[0].Fingerprints {
		t.Error("the fingerprint changes when lines move, or the path is spelt otherwise")
	}
	if other := results("two", 0); other[0].Fingerprints == got[0].Fingerprints {
		t.Error("two skills share a fingerprint")
	}
}
