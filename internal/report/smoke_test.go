package report

import (
	"fmt"
	"strings"
	"testing"

	"skill-publish-verify/contract"
)

// smokeOf returns a skill that fails, one that is inconclusive, and then passes, until there are n.
func smokeOf(n int) Smoke {
	warning := contract.Finding{Severity: contract.SeverityWarning, Kind: "odd", Message: "a doubt", Fix: "look"}
	skills := []contract.SmokedSkill{
		{
			Path:    "bad",
			Verdict: contract.VerdictFail,
			Findings: []contract.Finding{
				{Severity: contract.SeverityError, Kind: "k", File: "SKILL.md", Line: 7, Message: "it died", Fix: "mend it"},
				{Severity: contract.SeverityError, Kind: "k", File: "b.py", Line: 1, Message: "no yaml", Fix: "add it"},
			},
			Commands: []contract.TriedCommand{
				{File: "SKILL.md", Line: 7, Command: "a.py <in>\x1b[2J", Reached: contract.ReachedFailed, Reason: "it died", Step: 2},
				{File: "SKILL.md", Line: 8, Command: "b.py", Reached: contract.ReachedFailed, Reason: "no yaml"},
				{File: "SKILL.md", Line: 10, Command: "c.py", Reached: contract.ReachedAccepted, Reason: "it wants a key"},
			},
		},
		{Path: "unsure", Verdict: contract.VerdictInconclusive, Reason: "this machine lacks bun"},
	}
	for i := range n {
		fine := contract.SmokedSkill{Path: fmt.Sprint("fine", i), Verdict: contract.VerdictPass}
		fine.Findings = []contract.Finding{warning}
		skills = append(skills, fine)
	}
	return Smoke{Smoke: contract.Smoke{Skills: skills[:n]}, Details: func(int) (*Details, error) {
		return &Details{Steps: []Step{
			{Number: 1, ObservedStep: contract.ObservedStep{Command: "make"}},
			{Number: 2, ObservedStep: contract.ObservedStep{Command: "a.py in.txt", Stderr: "<boom>"}},
		}}, nil
	}}
}

func TestSmokeOfOneSkillShowsEachCommand(t *testing.T) {
	text := render(t, smokeOf(1).Text)
	wantInOrder(t, text, "fail  bad", "1 accepted, 2 failed", "failed    SKILL.md:7   a.py <in>",
		"accepted  SKILL.md:10  c.py", "it wants a key", "SKILL.md:7: error k: it died", "fix: mend it")
	if strings.Count(text, "it died") != 1 || strings.Contains(text, "\x1b") {
		t.Errorf("got:\n%s", text)
	}
}

func TestSmokeOfAFewSkillsEndsWithTheGravest(t *testing.T) {
	wantInOrder(t, render(t, smokeOf(3).Text),
		"pass  fine0", "nothing was tried", "a doubt",
		"inconclusive  unsure", "lacks bun",
		"fail  bad", "failed    SKILL.md:8  b.py", "it died", "command: a.py <in>", "fix: mend it",
		"3 commands: 1 accepted, 2 failed\n3 skills: 1 pass, 1 fail, 1 inconclusive\n")
}

func TestSmokeOfManySkillsOnlyCountsThePasses(t *testing.T) {
	text := render(t, smokeOf(94).Text)
	wantInOrder(t, text, "unsure", "bad", "92 warnings: 92 odd", "92 skills passed on reading alone", "94 skills")
	if strings.Count(text, "\n") > 20 {
		t.Errorf("too long:\n%s", text)
	}
}

func TestSmokesPageShowsEachCommandWithItsOutput(t *testing.T) {
	wantInOrder(t, render(t, smokeOf(1).HTML),
		"a.py &lt;in&gt;", "a.py in.txt", "&lt;boom&gt;", "c.py", "it wants a key", "Other steps", "make")
}
