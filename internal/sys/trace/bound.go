package trace

import (
	"cmp"
	"slices"
	"strings"
)

// A tree is full at either of these. The last entry to get in, with its ancestors, may go beyond them.
const (
	maxEntries = 1000
	maxBytes   = 4 << 20
)

// maxAncestors bounds the chain that is kept for an entry's sake, as a script can replace itself without end.
const maxAncestors = 64

// What counts against an entry, in units of one earlier call of its program with another operand.
const (
	repeatCost  = 32 // each earlier call with the same operand
	successCost = 16 // having ended well
)

// usage measures some entries against the bounds.
type usage struct{ entries, bytes int }

func (u *usage) add(e *entry) {
	u.entries++
	u.bytes += e.size()
}

func (u *usage) full() bool { return u.entries >= maxEntries || u.bytes >= maxBytes }

// selection is a set of entries with their ancestors.
type selection struct {
	members map[*entry]bool
	used    usage
}

func (s *selection) has(e *entry) bool { return s.members[e] }

func (s *selection) add(e *entry) {
	for depth := 0; e != nil && depth <= maxAncestors; depth++ {
		if !s.members[e] {
			s.members[e] = true
			s.used.add(e)
		}
		e = e.parent
	}
}

// choose returns as many entries as fit in a tree, preferring failures and whatever is least like an earlier entry.
func choose(entries []*entry) *selection {
	type candidate struct {
		*entry
		cost int
	}
	var candidates []candidate
	seen := sightings{}
	for _, e := range entries {
		if !e.listed() {
			continue
		}
		cost := seen.cost(e)
		if e.task.exitCode == 0 {
			cost += successCost
		}
		candidates = append(candidates, candidate{e, cost})
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.cost, b.cost) })
	chosen := &selection{members: map[*entry]bool{}}
	for _, c := range candidates {
		if chosen.used.full() {
			break
		}
		chosen.add(c.entry)
	}
	return chosen
}

// call tells "python a.py" from "python b.py", whatever their other arguments.
type call struct{ executable, operand string }

func callOf(e *entry) call {
	if e == nil {
		return call{}
	}
	c := call{executable: e.program.Executable}
	for i, arg := range e.program.Argv {
		if i > 0 && !strings.HasPrefix(arg, "-") {
			c.operand = arg
			break
		}
	}
	return c
}

// group is a set of similar entries. Each level narrows the one before it by another field.
type group struct {
	level      int
	executable string
	script     string
	fork       bool
	exitCode   int
	caller     call
	operand    string
}

// sightings has the number of parts that each group is known to have: narrower groups or, at the last level, entries.
type sightings map[group]int

// cost counts an entry, and says how little it adds. The first of a program to end with some status costs nothing.
// Its nth caller costs n, as does its nth operand for one caller, so a long loop crowds out only its own like.
func (s sightings) cost(e *entry) int {
	p := e.program
	byProgram := group{executable: p.Executable, script: p.Script, fork: p.Fork, exitCode: e.task.exitCode}
	byCaller := byProgram
	byCaller.level = 1
	byCaller.caller = callOf(e.parent)
	byOperand := byCaller
	byOperand.level = 2
	byOperand.operand = callOf(e).operand

	weight := repeatCost
	for _, g := range []group{byOperand, byCaller, byProgram} {
		earlier := s[g]
		s[g]++
		if earlier > 0 {
			return earlier * weight
		}
		weight = 1
	}
	return 0
}
