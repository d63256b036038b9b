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
