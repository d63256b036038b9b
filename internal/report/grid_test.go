package report

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/conditions"
)

// triedEverywhere returns n skills that were tried under every condition. Only the last breaks, under the first.
func triedEverywhere(n int) Smoke {
	s := Smoke{Details: func(int) (*Details, error) { return &Details{}, nil }}
	for i := range n {
		k := contract.SmokedSkill{Path: fmt.Sprint("all/", strings.Repeat("long-", 10), i), Verdict: contract.VerdictPass}
		for _, c := range conditions.All {
			k.Conditions = append(k.Conditions, contract.TriedCondition{Name: c.Name, Result: contract.ConditionHolds})
		}
		k.Conditions[1].Result = contract.ConditionUntried
		s.Skills = append(s.Skills, k)
	}
	broken := &s.Skills[n-1].Conditions[0]
	broken.Result = contract.ConditionBreaks
	broken.Reason = "<it> split\x1b"
	return s
}

func TestOneSkillListsItsConditionsWithReasons(t *testing.T) {
	s := triedEverywhere(1)
	wantInOrder(t, render(t, s.Text), "breaks   spaces           <it> split", "untried  symlink\n", "holds    hosts\n")
	wantInOrder(t, render(t, s.Markdown), "| `spaces` | **breaks** | &lt;it> split")
	wantInOrder(t, render(t, s.HTML), ">breaks</span>", "spaces", "&lt;it&gt; split")
}

func TestTheGridFitsATerminal(t *testing.T) {
	var b strings.Builder
	triedEverywhere(3).cases().grid().print(&b)
	wantInOrder(t, b.String(), "legacy-", "spaces symlink only",
		"long-0   .       -  ", "long-2   X       -  ", gridLegend)
	for line := range strings.SplitSeq(b.String(), "\n") {
		if utf8.RuneCountInString(line) > gridWidth {
			t.Errorf("too wide: %s", line)
		}
	}
}

func TestTheGridOfManyHasOnlyTheRowsWithABreak(t *testing.T) {
	s := triedEverywhere(12)
	for _, text := range []string{render(t, s.Text), render(t, s.Markdown), render(t, s.cases().Markdown)} {
		wantInOrder(t, text, "symlink", "long-11", "otal breaks", "otal holds", "11 skills with no break not listed")
	}
	page := render(t, s.HTML)
	wantInOrder(t, page, `href="#row-11"`, `title="spaces breaks: &lt;it&gt; split`, `id="row-11"`)
	if strings.Contains(page, `href="#row-0"`) {
		t.Error("the grid has a row with no break")
	}
}

func TestThereIsNoGridWithoutConditions(t *testing.T) {
	s := smokeOf(3)
	if text := render(t, s.Text) + render(t, s.Markdown) + render(t, s.HTML); strings.Contains(text, "untried") {
		t.Errorf("got:\n%s", text)
	}
}
