package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"syscall"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/shell"
)

const (
	// maxUnfolded is the size up to which a tree is shown whole.
	maxUnfolded = 12
	// A larger one shows maxFailures processes, and for each maxChain of those above it and of those below.
	maxFailures = 5
	maxChain    = 4
	// maxProcessText bounds each text of a process, in characters.
	maxProcessText = 400

	exitClosedPipe = 128 + int(syscall.SIGPIPE)
)

// Tree is the processes below a step, or below one of them, as far as they are shown.
type Tree struct {
	Children []*Process `json:"children,omitempty"`
	// Folded counts the others, and FoldedFailures those of them that failed.
	Folded         int `json:"folded,omitempty"`
	FoldedFailures int `json:"folded_failures,omitempty"`
}

// Process is a program that ran, with those that it started.
type Process struct {
	Program  string          `json:"program"`
	Args     string          `json:"args,omitempty"`
	ExitCode int             `json:"exit_code"`
	Script   string          `json:"script,omitempty"`
	Crash    *contract.Crash `json:"crash,omitempty"`
	Failed   bool            `json:"failed,omitempty"`
	// Indirect is set if folded processes stand between it and the one that it is shown below.
	Indirect bool `json:"indirect,omitempty"`
	Tree
}

// NamesScript reports whether the command already shows which script the process ran.
func (p *Process) NamesScript() bool { return strings.Contains(p.Args, p.Script) }

// NewStep returns a step as a page shows it: with its tree if it failed, and without the list that the tree is made of.
// clean is applied to each text of a process.
func NewStep(number int, observed contract.ObservedStep, clean func(string) string) Step {
	step := Step{Number: number, ObservedStep: observed}
	step.ProcessTree = nil
	if observed.ProcessTree != nil && Failed(observed) {
		step.Tree = fold(observed.Processes, clean)
		step.Unlisted = observed.ProcessesOmitted
		step.HiddenFailure = excerpt.Clip(clean(hiddenFailure(observed)), maxProcessText)
	}
	return step
}

// Failed reports whether a step failed, even if a pipe hid that from its status.
func Failed(step contract.ObservedStep) bool {
	return step.ExitCode != 0 || step.ProcessTree != nil && slices.ContainsFunc(step.Processes, failed)
}

// failed reports whether a process crashed, or is a published script that ended badly.
// Other programs, such as grep, give a status as their answer.
func failed(p contract.Process) bool { return p.Crash != nil || p.Script != "" && endedBadly(p) }

func endedBadly(p contract.Process) bool { return p.ExitCode > 0 && p.ExitCode != exitClosedPipe }

// hiddenFailure says what failed in a step whose own status is 0, or is "".
func hiddenFailure(step contract.ObservedStep) string {
	if step.ExitCode != 0 || !Failed(step) {
		return ""
	}
	p := slices.MaxFunc(step.Processes, byInterest)
	name := cmp.Or(p.Script, path.Base(p.Program))
	if p.Crash != nil {
		return name + " crashed"
	}
	return fmt.Sprintf("%s exited with %d", name, p.ExitCode)
}

func byInterest(a, b contract.Process) int { return cmp.Compare(interest(a), interest(b)) }

// interest is higher for a process that says more of why a step failed.
func interest(p contract.Process) int {
	switch {
	case p.Crash != nil && p.Crash.File != "":
		return 3
	case p.Crash != nil:
		return 2
	case failed(p):
		return 1
	}
	return 0
}

// parentOf returns the index of the process that started the i-th, or -1. A parent always starts first.
func parentOf(processes []contract.Process, i int) int {
	if parent := processes[i].Parent; parent >= 0 && parent < i {
		return parent
	}
	return -1
}

// fold arranges processes as a tree, in which those that are not shown are counted below the nearest that is.
func fold(processes []contract.Process, clean func(string) string) *Tree {
	processes = withoutRepeatedCrashes(processes)
	shown := worthShowing(processes)
	root := &Tree{}
	// below has the tree that takes each process's children.
	below := map[int]*Tree{-1: root}
	for i, p := range processes {
		parent := parentOf(processes, i)
		tree := below[parent]
		if !shown[i] {
			below[i] = tree
			tree.Folded++
			if failed(p) {
				tree.FoldedFailures++
			}
			continue
		}
		child := newProcess(p, clean)
		child.Indirect = parent >= 0 && !shown[parent]
		tree.Children = append(tree.Children, child)
		below[i] = &child.Tree
	}
	return root
}

// withoutRepeatedCrashes leaves each crash at a line of the skill to the first process that had it.
// A shell shares one with its fork, and a loop repeats one.
func withoutRepeatedCrashes(processes []contract.Process) []contract.Process {
	processes = slices.Clone(processes)
	seen := map[contract.Crash]bool{}
	for i, p := range processes {
		if p.Crash == nil || p.Crash.File == "" {
			continue
		}
		if seen[*p.Crash] {
			processes[i].Crash = nil
		}
		seen[*p.Crash] = true
	}
	return processes
}

// worthShowing marks all of a few processes; and of many, those that lead to a failure.
func worthShowing(processes []contract.Process) []bool {
	if len(processes) <= maxUnfolded {
		return slices.Repeat([]bool{true}, len(processes))
	}
	shown := make([]bool, len(processes))
	// A status is most often passed up from the last child that ended badly, or that never ended.
	lastBadChild := map[int]int{}
	var failures []int
	for i, p := range processes {
		if p.ExitCode != 0 && p.ExitCode != exitClosedPipe {
			lastBadChild[parentOf(processes, i)] = i
		}
		if failed(p) {
			failures = append(failures, i)
		}
	}
	slices.SortStableFunc(failures, func(i, j int) int { return byInterest(processes[j], processes[i]) })
	top := lastBadChild[-1] // or else the first
	for _, start := range append([]int{top}, failures[:min(len(failures), maxFailures)]...) {
		shown[start] = true
		up := start
		down := start
		for range maxChain {
			if parent := parentOf(processes, up); parent >= 0 {
				up = parent
			}
			if child, ok := lastBadChild[down]; ok && processes[down].ExitCode != 0 {
				down = child
			}
			shown[up] = true
			shown[down] = true
		}
	}
	return shown
}

func newProcess(p contract.Process, clean func(string) string) *Process {
	short := func(text string) string { return excerpt.Clip(clean(text), maxProcessText) }
	args := make([]string, len(p.Args))
	for i, arg := range p.Args {
		args[i] = clean(arg)
	}
	shown := &Process{
		Program:  short(p.Program),
		Args:     excerpt.Clip(shell.Join(args), maxProcessText),
		ExitCode: p.ExitCode,
		Script:   short(p.Script),
		Failed:   failed(p),
	}
	if c := p.Crash; c != nil {
		shown.Crash = &contract.Crash{Message: short(c.Message), File: short(c.File), Line: c.Line, Code: short(c.Code)}
	}
	return shown
}

// size returns about how many bytes a tree takes in a page.
func (t *Tree) size() (n int) {
	const markup = 200
	if t == nil {
		return 0
	}
	for _, p := range t.Children {
		n += markup + len(p.Program) + len(p.Args) + len(p.Script) + p.size()
		if p.Crash != nil {
			n += markup + len(p.Crash.Message) + len(p.Crash.File) + len(p.Crash.Code)
		}
	}
	return n
}
