package output

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"skill-publish-verify/internal/sys/lazy"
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
	if old.More+current.More == 0 && noise.hidesChange(before) {
		return describe(before, now, changes(before, now)), compared
	}
	var counted []lcs.Diff
	for _, d := range changes(before, now) {
		// Where the stored lines of one end, those of the other go on. The digests speak for that part.
		if old.More > 0 && d.End >= len(before.tokens)-1 || current.More > 0 && d.ReplEnd >= len(now.tokens)-1 {
			first, _ := now.linesOf(d.ReplStart, d.ReplEnd)
			compared = min(compared, first)
			continue
		}
		if !isNearly(textsOf(before, now, d)) && !noise.explains(before, now, d) {
			counted = append(counted, d)
		}
	}
	if len(counted) == 0 {
		return Difference{}, compared
	}
	return describe(before, now, counted), compared
}
