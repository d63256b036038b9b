package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/testutil/seeded"
)

func stepOf(exitCode int, processes ...contract.Process) contract.ObservedStep {
	return contract.ObservedStep{ExitCode: exitCode, ProcessTree: &contract.ProcessTree{Processes: processes}}
}

func unchanged(text string) string { return text }

// outline writes a tree on one line, with the children of a process in brackets.
func outline(t *Tree) string {
	var parts []string
	for _, p := range t.Children {
		part := p.Program
		if p.Indirect {
			part = "…" + part
		}
		if below := outline(&p.Tree); below != "" {
			part += "[" + below + "]"
		}
		parts = append(parts, part)
	}
	if t.Folded > 0 {
		parts = append(parts, fmt.Sprintf("+%d/%d", t.Folded, t.FoldedFailures))
	}
	return strings.Join(parts, " ")
}

var crash = &contract.Crash{Message: "KeyError: 'total'", File: "make.py", Line: 3, Code: "row['total']"}

func TestWhichStepsFail(t *testing.T) {
	sh := contract.Process{Program: "sh", Parent: -1}
	crashed := contract.Process{Program: "/bin/x", Crash: crash}
	refused := contract.Process{Script: "a.sh", ExitCode: 2}
	for name, c := range map[string]struct {
		step   contract.ObservedStep
		failed bool
		hidden string
	}{
		"by its status":           {step: stepOf(1, sh), failed: true},
		"stored with no tree":     {step: contract.ObservedStep{ExitCode: 1}, failed: true},
		"a crash in a pipe":       {stepOf(0, sh, crashed), true, "x crashed"},
		"a script in a pipe":      {stepOf(0, sh, refused), true, "a.sh exited with 2"},
		"grep finds nothing":      {step: stepOf(0, sh, contract.Process{Program: "grep", ExitCode: 1})},
		"head closes the pipe":    {step: stepOf(0, sh, contract.Process{Script: "a.sh", ExitCode: 141})},
		"a server keeps on going": {step: stepOf(0, sh, contract.Process{Script: "a.py", ExitCode: -1})},
	} {
		step := NewStep(1, c.step, unchanged)
		if Failed(c.step) != c.failed || step.HiddenFailure != c.hidden {
			t.Errorf("%s: failed is %v, hiding %q", name, Failed(c.step), step.HiddenFailure)
		}
		if hasTree := step.Tree != nil; hasTree != (c.failed && c.step.ProcessTree != nil) {
			t.Errorf("%s: the tree is %+v", name, step.Tree)
		}
	}
}

func TestLargeTreesFoldToWhatLeadsToAFailure(t *testing.T) {
	sh := []contract.Process{{Program: "sh", Parent: -1, ExitCode: 1}}
	many := func(p contract.Process) []contract.Process { return slices.Repeat([]contract.Process{p}, 50) }
	noise := many(contract.Process{Program: "cat"})
	var nested []contract.Process
	for i := range 50 {
		nested = append(nested, contract.Process{Program: "make", Parent: i})
	}
	for want, processes := range map[string][]contract.Process{
		"sh[cat cat]": slices.Concat(sh, noise[:2]),
		"sh[uv[python] +100/0]": slices.Concat(sh, noise,
			[]contract.Process{{Program: "uv"}, {Program: "python", Parent: 51, Crash: crash}}, noise),
		"sh[npm[tsc] +51/0]": slices.Concat(sh, noise, []contract.Process{
			{Program: "grep", ExitCode: 1}, {Program: "npm", ExitCode: 1}, {Program: "tsc", Parent: 52, ExitCode: 2},
		}),
		"sh[a a a a python +46/46]": slices.Concat(sh, many(contract.Process{Program: "a", Script: "a", ExitCode: 1}),
			[]contract.Process{{Program: "python", ExitCode: 1, Crash: crash}}),
		"sh[…make[make[make[make[python]]]] +46/0]": slices.Concat(sh, nested,
			[]contract.Process{{Program: "python", Parent: 50, Crash: crash}}),
	} {
		if got := outline(fold(processes, unchanged)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestARepeatedCrashIsShownOnceAndHidesNoOther(t *testing.T) {
	again := contract.Process{Script: "make.py", ExitCode: 1, Crash: crash, Parent: -1}
	other := contract.Process{Crash: &contract.Crash{Message: "ValueError", File: "b.py"}, Parent: -1}
	processes := slices.Concat(slices.Repeat([]contract.Process{again}, 20), []contract.Process{other})
	var got []string
	for _, p := range fold(processes, unchanged).Children {
		if p.Crash != nil {
			got = append(got, p.Crash.File)
		}
	}
	if !slices.Equal(got, []string{"make.py", "b.py"}) || processes[1].Crash == nil {
		t.Errorf("got crashes in %q; the caller's second is %v", got, processes[1].Crash)
	}
}

func TestAnyTreeIsBoundedAndAccountsForEveryProcess(t *testing.T) {
	var tally func(*Tree) (shown, folded int)
	tally = func(tree *Tree) (shown, folded int) {
		folded = tree.Folded
		for _, p := range tree.Children {
			s, f := tally(&p.Tree)
			shown += 1 + s
			folded += f
		}
		return shown, folded
	}
	seeded.Check(t, func(t *rapid.T) {
		processes := make([]contract.Process, rapid.IntRange(0, 120).Draw(t, "processes"))
		for i := range processes {
			processes[i].Parent = i - rapid.IntRange(-1, i+2).Draw(t, "distance to the parent")
			processes[i].ExitCode = rapid.IntRange(-1, 1).Draw(t, "status")
			processes[i].Script = rapid.SampledFrom([]string{"", "a.py"}).Draw(t, "script")
		}
		shown, folded := tally(fold(processes, unchanged))
		if shown+folded != len(processes) || shown > (1+maxFailures)*(1+2*maxChain) {
			t.Fatalf("%d shown and %d folded, of %d", shown, folded, len(processes))
		}
	})
}

func TestACrashBehindAPipeIsPlainToSee(t *testing.T) {
	step := stepOf(0,
		contract.Process{Program: "/bin/sh", Parent: -1},
		contract.Process{Program: "/bin/python3", Args: []string{"a b"}, Script: "make.py", ExitCode: 1, Crash: crash},
		contract.Process{Program: hostile, Args: []string{hostile}, Script: hostile,
			Crash: &contract.Crash{Message: hostile, File: hostile, Code: hostile}})
	step.ProcessesOmitted = 7
	details := &Details{Steps: []Step{NewStep(1, step, unchanged)}}
	cases := Cases{Details: func(int) (*Details, error) { return details, nil }}
	cases.Cases = []contract.CaseResult{{}}
	page := render(t, cases.HTML)
	wantInOrder(t, page, "The status is 0, but make.py crashed", ">sh<", ">python3<", "&#39;a b&#39;",
		"runs make.py", "exit 1", "KeyError", "make.py:3", "row[", "And 7 more")
	if strings.Contains(page, "<img src=x") || strings.Contains(page, "\x1b") {
		t.Errorf("a process's text became markup:\n%s", page)
	}
	facts := &contract.Facts{ObservedSteps: []contract.ObservedStep{step}}
	wantInOrder(t, VerifiedFacts(facts), "exited with 0, but make.py crashed")
}
