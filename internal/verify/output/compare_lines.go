package output

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/lazy"
)

const (
	maxDiffLines = 12
	maxDiffWidth = 160
	maxQuoted    = 50
)

var (
	// token matches a size with its unit, a number, a word, some spaces, or one character.
	token    = lazy.Regexp(`\d[\d.,]* ?(?:[kKMG]i?B|bytes)\b|\d+\.\d+(?:e[-+]?\d+)?|<[a-z]+>|[\pL\pN_]+|[ \t]+|.`)
	fileSize = lazy.Regexp(`^([\d.,]+)( ?(?:[kKMG]i?B|bytes))$`)
)

// words is a text as tokens, so that noise in a line hides nothing else on it. A line ends with the token "\n".
type words struct {
	lines  []string
	tokens []string
	// starts has the index of each line's first token, and then the number of tokens.
	starts []int
}

func wordsOf(lines []string) words {
	w := words{lines: lines}
	for _, line := range lines {
		w.starts = append(w.starts, len(w.tokens))
		for i, t := range token().FindAllString(line, -1) {
			if i > 0 && strings.TrimSpace(t) == "" { // a table's columns widen with the noise in them
				t = " "
			}
			w.tokens = append(w.tokens, t)
		}
		w.tokens = append(w.tokens, "\n")
	}
	w.starts = append(w.starts, len(w.tokens))
	return w
}

// linesOf returns the range of lines that a range of tokens lies in.
func (w words) linesOf(start, end int) (first, last int) {
	first, _ = slices.BinarySearch(w.starts, start+1)
	last, _ = slices.BinarySearch(w.starts, end)
	return first - 1, max(last, first-1)
}

// changes returns the ranges of tokens that differ. Lines are compared first, since the library
// gives up on finding the shortest difference when there are many.
func changes(a, b words) (all []lcs.Diff) {
	within := func(lines lcs.Diff) {
		start := a.starts[lines.Start]
		replStart := b.starts[lines.ReplStart]
		for _, d := range lcs.DiffLines(a.tokens[start:a.starts[lines.End]], b.tokens[replStart:b.starts[lines.ReplEnd]]) {
			all = append(all, lcs.Diff{
				Start: start + d.Start, End: start + d.End, ReplStart: replStart + d.ReplStart, ReplEnd: replStart + d.ReplEnd,
			})
		}
	}
	for _, d := range lcs.DiffLines(a.lines, b.lines) {
		if d.End-d.Start != d.ReplEnd-d.ReplStart {
			within(d)
			continue
		}
		for i := range d.End - d.Start {
			within(lcs.Diff{Start: d.Start + i, End: d.Start + i + 1, ReplStart: d.ReplStart + i, ReplEnd: d.ReplStart + i + 1})
		}
	}
	return all
}

// noise is where a text varies from run to run.
type noise struct {
	// at is by position: 2i is the gap before token i, and 2i+1 is the token.
	at []bool
	// inLength is set if lines come and go, and inOrder if the same tokens come in another order.
	inLength, inOrder bool
}

func noiseIn(now words, others []Content) noise {
	n := noise{at: make([]bool, 2*len(now.tokens)+1)}
	for _, content := range others {
		other := wordsOf(content.Lines)
		found := changes(other, now)
		for i, d := range found {
			start := d.ReplStart
			// Two random strings may well have a character in common.
			if i > 0 && start-found[i-1].ReplEnd == 1 && strings.TrimSpace(now.tokens[start-1]) != "" {
				start--
			}
			for at := 2 * start; at <= 2*d.ReplEnd; at++ {
				n.at[at] = true
			}
			n.inLength = n.inLength || changesLength(other, now, d)
		}
		n.inOrder = n.inOrder || len(found) > 0 && isReordered(other, now)
	}
	return n
}

func (n noise) explains(before, now words, d lcs.Diff) bool {
	positions := n.at[2*d.ReplStart : 2*d.ReplEnd+1]
	if d.ReplEnd > d.ReplStart {
		positions = positions[1 : len(positions)-1]
	}
	return slices.Contains(positions, true) && (n.inLength || !changesLength(before, now, d))
}

func changesLength(a, b words, d lcs.Diff) bool {
	count := func(tokens []string) int { return strings.Count(strings.Join(tokens, ""), "\n") }
	return count(a.tokens[d.Start:d.End]) != count(b.tokens[d.ReplStart:d.ReplEnd])
}

func isReordered(a, b words) bool {
	return slices.Equal(slices.Sorted(slices.Values(a.tokens)), slices.Sorted(slices.Values(b.tokens)))
}

// isNearly reports whether two numbers differ only as they do between machines: in the last digits of a fraction,
// or by the few bytes that a date adds to a compressed file.
func isNearly(a, b string) bool {
	tolerance := 1e-9
	if first, second := fileSize().FindStringSubmatch(a), fileSize().FindStringSubmatch(b); first != nil && second != nil {
		a = strings.ReplaceAll(first[1], ",", "")
		b = strings.ReplaceAll(second[1], ",", "")
		tolerance = 0.02
		if first[2] != second[2] {
			return false
		}
	} else if !strings.Contains(a, ".") || !strings.Contains(b, ".") || min(len(a), len(b)) < 12 {
		return false
	}
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	return errX == nil && errY == nil && math.Abs(x-y) <= tolerance*math.Abs(x)
}

// compareLines compares the lines that both have in full, and returns how many those are.
func compareLines(old, current Content, others []Content) (_ Difference, compared int) {
	compared = min(len(old.Lines), len(current.Lines))
	before := wordsOf(old.Lines)
	now := wordsOf(current.Lines)
	noise := noiseIn(now, others)
	if noise.inOrder && isReordered(before, now) {
		return Difference{}, compared
	}
	var real []lcs.Diff
	for _, d := range changes(before, now) {
		// Where the stored lines of one end, those of the other go on. The digests speak for that part.
		if old.More > 0 && d.End >= len(before.tokens)-1 || current.More > 0 && d.ReplEnd >= len(now.tokens)-1 {
			first, _ := now.linesOf(d.ReplStart, d.ReplEnd)
			compared = min(compared, first)
			continue
		}
		was := strings.Join(before.tokens[d.Start:d.End], "")
		is := strings.Join(now.tokens[d.ReplStart:d.ReplEnd], "")
		if !isNearly(was, is) && !noise.explains(before, now, d) {
			real = append(real, d)
		}
	}
	if len(real) == 0 {
		return Difference{}, compared
	}
	return describe(before, now, real), compared
}

func describe(before, now words, real []lcs.Diff) Difference {
	d := Difference{OnlyAdds: true}
	var diff, removed, added []string
	nextOld, nextNew := 0, 0
	for _, change := range real {
		first, last := before.linesOf(change.Start, change.End)
		newFirst, newLast := now.linesOf(change.ReplStart, change.ReplEnd)
		if !changesLength(before, now, change) { // a word that comes or goes changes its line on both sides
			last = max(last, min(first+1, len(before.lines)))
			newLast = max(newLast, min(newFirst+1, len(now.lines)))
		}
		if last <= nextOld && newLast <= nextNew {
			continue
		}
		gone := before.lines[min(max(first, nextOld), last):last]
		come := now.lines[min(max(newFirst, nextNew), newLast):newLast]
		if len(diff) == 0 || first > nextOld {
			diff = append(diff, fmt.Sprintf("@@ line %d", first+1))
		}
		diff = slices.Concat(diff, prefixed("- ", gone), prefixed("+ ", come))
		removed = append(removed, gone...)
		added = append(added, come...)
		nextOld = last
		nextNew = newLast
	}
	if rest := len(diff) - maxDiffLines; rest > 0 {
		diff = append(diff[:maxDiffLines], "...")
	}
	d.Diff = strings.Join(diff, "\n")
	d.OnlyAdds = !slices.ContainsFunc(removed, func(line string) bool { return !slices.Contains(added, line) })
	d.Summary = summarize(removed, added, len(now.lines) == 0)
	return d
}

// prefixed keeps half of a diff's room for the other side.
func prefixed(mark string, lines []string) (all []string) {
	for i, line := range lines {
		if i == maxDiffLines/2-1 {
			return append(all, fmt.Sprintf("%s(%d more)", mark, len(lines)-i))
		}
		all = append(all, mark+excerpt.Clip(line, maxDiffWidth))
	}
	return all
}

func summarize(removed, added []string, isEmpty bool) string {
	switch {
	case isEmpty:
		return "is empty"
	case len(removed) == 0:
		return "has gained " + countLines(added)
	case len(added) == 0:
		return "has lost " + countLines(removed)
	}
	was := strings.TrimSpace(removed[0])
	is := strings.TrimSpace(added[0])
	if len(removed)+len(added) == 2 && max(len(was), len(is)) <= maxQuoted && was != is {
		return `has "` + is + `" in place of "` + was + `"`
	}
	return "differs in " + countLines(removed)
}

func countLines(lines []string) string {
	if len(lines) == 1 {
		return "a line"
	}
	return fmt.Sprint(len(lines), " lines")
}
