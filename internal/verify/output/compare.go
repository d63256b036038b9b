package output

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// sizeFactor is how many times larger or smaller a file is when its size is of another order.
const sizeFactor = 5

// Difference says how a result has changed.
type Difference struct {
	// Summary follows the result's name in a sentence: `has "14" in place of "41"`.
	Summary string
	// Diff has the first lines that differ, with - and + before them. It is "" for what is no text.
	Diff string
	// OnlyAdds is set if every line that was there still is.
	OnlyAdds bool
}

// Compare reports how now differs from before. others are from further runs of what made now:
// whatever differs between them and now is noise.
func Compare(before, now Content, others ...Content) (Difference, bool) {
	if slices.ContainsFunc(others, func(other Content) bool { return other.Form != now.Form }) {
		return Difference{}, false
	}
	var d Difference
	switch {
	case before.Form != now.Form && now.IsZero():
		d.Summary = "is empty"
	case before.Form != now.Form:
		d.Summary = fmt.Sprintf("is %s, and was %s", forms[cmp.Or(now.Form, Text)], forms[cmp.Or(before.Form, Text)])
	case now.Form == Image:
		d.Summary = compareImages(before, now, others)
	case now.Form != Other:
		var compared int
		d, compared = compareLines(before, now, others)
		d.Summary = cmp.Or(d.Summary, compareDigests(before, now, others, compared))
	}
	d.Summary = cmp.Or(d.Summary, compareSizes(before, now, others))
	return d, d.Summary != ""
}

var forms = map[Form]string{Text: "text", Office: "an Office file", Image: "an image", Other: "binary data"}

func compareSizes(before, now Content, others []Content) string {
	isOfOrder := func(c Content) bool { return max(c.Size, now.Size) < sizeFactor*min(c.Size, now.Size) }
	varies := slices.ContainsFunc(others, func(other Content) bool { return !isOfOrder(other) })
	if before.Size == 0 || now.Size == 0 || isOfOrder(before) || varies {
		return ""
	}
	return fmt.Sprintf("has %d bytes, and had %d", now.Size, before.Size)
}

func (c Content) lineCount() int { return len(c.Lines) + c.More }

// compareDigests compares the lines after the first few, which have been compared in full.
func compareDigests(before, now Content, others []Content, compared int) string {
	count := now.lineCount()
	varies := slices.ContainsFunc(others, func(other Content) bool { return other.lineCount() != count })
	switch {
	case before.More == 0 && now.More == 0, varies, before.Size > 0 && now.Size > 0:
		return ""
	case before.lineCount() != count:
		return fmt.Sprintf("has %d lines, and had %d", count, before.lineCount())
	}
	old := strings.Fields(before.Digests)
	if before.More == 0 {
		old = strings.Fields(digestsOf(before.Lines))
	}
	size := share(count)
	for i, word := range strings.Fields(now.Digests) {
		isCompared := (i+1)*size <= compared
		isNoise := slices.ContainsFunc(others, func(other Content) bool {
			words := strings.Fields(other.Digests)
			return i >= len(words) || words[i] != word
		})
		if i < len(old) && old[i] != word && !isCompared && !isNoise {
			return fmt.Sprintf("differs between its lines %d and %d, which the recording does not have in full",
				i*size+1, min((i+1)*size, count))
		}
	}
	return ""
}
