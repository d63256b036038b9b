package submission

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"skill-publish-verify/internal/testutil/seeded"
)

func TestReportHeadingsAsPeopleWriteThem(t *testing.T) {
	forms := []string{
		"# %s\ntext", "###### 2. %s ##\n- text", "## 🎯 %s\n\n### Detail\ntext", "%s\n---\ntext",
		"**%s**\ntext", "**3) %s:**\n\n```\ncode\n```",
		"1. **%s**: text", "## IV. %s (1-10)\n| a |\n|---|", "## 一、%s\n无",
		"## **%s**\n> text", "## %s: 8/10", "## Section 2: %s\ntext", "__%s__ \ntext",
		"## ℹ️ %s\ntext", "## :star: %s\ntext", "**%s**\n### Detail\ntext",
	}
	seeded.Check(t, func(t *rapid.T) {
		parts := []string{"# Report on the skill"}
		for _, names := range rapid.Permutation(sections).Draw(t, "order") {
			titles := []string{names[0], names[1], strings.ToUpper(names[0]), names[0] + " / " + names[1]}
			title := rapid.SampledFrom(titles).Draw(t, "title")
			parts = append(parts, fmt.Sprintf(rapid.SampledFrom(forms).Draw(t, "form"), title))
		}
		if problems := checkReport(strings.Join(parts, "\n\n")); problems != nil {
			t.Fatal(problems)
		}
	})
}

func TestReportLookalikesAreRefused(t *testing.T) {
	four := "## " + strings.Join(Sections()[:4], "\ntext\n## ") + "\ntext\n\n"
	for last, want := range map[string]string{
		"```\n## Improvement suggestions\ntext\n```":         "missing",
		"    ## Improvement suggestions\n    text":           "missing",
		"<!--\n## Improvement suggestions\ntext\n-->":        "missing",
		"I have no improvement suggestions.":                 "missing",
		"**Improvement suggestions** would follow":           "missing",
		"## Improvement suggestions":                         "empty",
		"## Improvement suggestions / 改进建议\n\n---":           "empty",
		"## Improvement suggestions\n<!-- to do -->":         "empty",
		"## Improvement suggestions\n## Appendix\nsome text": "empty",
	} {
		if problems := checkReport(four + last); len(problems) != 1 || !strings.Contains(problems[0], want) {
			t.Errorf("%q: %q, want %s", last, problems, want)
		}
	}
}
