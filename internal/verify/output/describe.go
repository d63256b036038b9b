package output

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"skill-publish-verify/internal/sys/excerpt"
)

const (
	maxDiffLines = 12
	maxDiffWidth = 160
	maxQuoted    = 50
)

func describe(before, now words, counted []lcs.Diff) Difference {
	d := Difference{OnlyAdds: true}
	var diff, removed, added []string
	nextOld, nextNew := 0, 0
	for _, change := range counted {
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
