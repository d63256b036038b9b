package excerpt

import (
	"sort"
	"strings"
)

// Lines tells the lines of many places in one text, where LineAt would count from the start for each.
type Lines struct{ ends []int }

// NewLines returns the Lines of text.
func NewLines(text string) Lines {
	lines := Lines{ends: make([]int, strings.Count(text, "\n"))}
	start := 0
	for i := range lines.ends {
		lines.ends[i] = start + strings.IndexByte(text[start:], '\n')
		start = lines.ends[i] + 1
	}
	return lines
}

// At returns the line, from 1, that a byte offset is in.
func (l Lines) At(offset int) int { return sort.SearchInts(l.ends, offset) + 1 }

// LineOf returns the line where part first occurs in text, or 0.
func LineOf(text, part string) int {
	at := strings.Index(text, part)
	if at < 0 {
		return 0
	}
	return LineAt(text, at)
}
