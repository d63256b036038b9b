package secret

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"
)

const (
	// maxNesting is how many escapings may lie over one another, as with a URL in a repr in JSON.
	maxNesting = 3
	// minBase64 is the shortest value whose base64 will not turn up by chance.
	minBase64 = 6
	// maxGrowth is the most bytes that ordinary escapings make of one, as in &amp;quot;.
	maxGrowth  = 10
	maxAnchors = 4
)

// needle is a text to look for.
type needle struct {
	text   string
	marker Marker
	// anchors are its longest runs of letters and digits, which no escaping changes.
	anchors []string
	// encoding is set if text is the middle of a secret's base64, and lead is then where in a group of four it starts.
	encoding Form
	lead     int
}

func newNeedle(text string, marker Marker) needle {
	runs := strings.FieldsFunc(text, func(r rune) bool { return r > 'z' || !isAlphanumeric(byte(r)) })
	slices.SortStableFunc(runs, func(a, b string) int { return len(b) - len(a) })
	return needle{text: text, marker: marker, anchors: runs[:min(len(runs), maxAnchors)]}
}

// base64Needles returns the characters that a value alone decides, for each of the three places where it can start.
func base64Needles(value string) []needle {
	if len(value) < minBase64 {
		return nil
	}
	var needles []needle
	for shift := range 3 {
		lead := (8*shift + 5) / 6
		end := 8 * (shift + len(value)) / 6
		for _, form := range []Form{Base64, Base64URL} {
			n := newNeedle(form.Write(strings.Repeat(" ", shift) + value)[lead:end], Marker{})
			n.encoding = form
			n.lead = lead
			if form == Base64 || strings.ContainsAny(n.text, "-_") {
				needles = append(needles, n)
			}
		}
	}
	return needles
}

// mayBeIn is a quick test that spares most texts the unescaping.
func (n needle) mayBeIn(text string) bool {
	for _, anchor := range n.anchors {
		pieces := []string{anchor}
		if n.encoding != "" { // the end of a line may split one half, but not both
			half := min(len(anchor), minWrap) / 2
			pieces = []string{anchor[:half], anchor[half : 2*half]}
		}
		if !slices.ContainsFunc(pieces, func(piece string) bool { return strings.Contains(text, piece) }) {
			return false
		}
	}
	return true
}

// reach returns the most bytes that the needle takes up when it is escaped.
func (n needle) reach() int {
	size := maxGrowth + len(n.text) + len(n.text)/minWrap*2
	for _, c := range []byte(n.text) {
		if !isAlphanumeric(c) {
			size += maxGrowth - 1
		}
	}
	return size
}

// match is where a secret stands.
type match struct {
	extent
	marker Marker
	// guesses counts the marker's forms that mean the same as what was found, but are spelt otherwise.
	guesses int
}

// find returns the secrets in a text, in order. None lies within another, or within a marker.
func (r Redactor) find(text string) []match {
	var likely []needle
	for _, n := range r.needles {
		if n.mayBeIn(text) {
			likely = append(likely, n)
		}
	}
	if len(likely) == 0 {
		return nil
	}
	found := r.search(text, likely, maxNesting)
	if len(found) == 0 {
		return nil
	}
	markers := MarkersIn(text)
	return slices.DeleteFunc(found, func(m match) bool {
		for len(markers) > 0 && markers[0].End <= m.start {
			markers = markers[1:]
		}
		return len(markers) > 0 && markers[0].Start <= m.start && m.end <= markers[0].End
	})
}

// search looks for the needles in a text, and in what each escaping makes of it.
func (r Redactor) search(text string, needles []needle, depth int) []match {
	var found []match
	for _, n := range needles {
		found = append(found, r.occurrences(text, n)...)
	}
	for _, e := range escapings {
		if depth == 0 || !matters(e, needles) {
			continue
		}
		v := e.undo(text)
		if len(v.escapes) == 0 {
			continue
		}
		for _, m := range r.search(v.text, needles, depth-1) {
			plain := v.text[m.start:m.end]
			m.extent = v.inSource(m.extent)
			if written := text[m.start:m.end]; written != plain && e.forms != nil {
				form, exact := e.formOf(plain, written)
				m.marker = m.marker.in(form)
				if !exact {
					m.guesses++
				}
			}
			found = append(found, m)
		}
	}
	return outermost(found)
}

// matters reports whether undoing an escaping could bring a needle to light.
func matters(e escaping, needles []needle) bool {
	return slices.ContainsFunc(needles, func(n needle) bool {
		switch {
		case n.encoding != "": // its padding may be escaped too
			return e.lead != '+'
		case e.lead == '+':
			return strings.Contains(n.text, " ")
		}
		return e.lead != '\n' && !slices.Equal(n.anchors, []string{n.text})
	})
}

func (r Redactor) occurrences(text string, n needle) []match {
	var found []match
	for from := 0; ; {
		at := strings.Index(text[from:], n.text)
		if at < 0 {
			return found
		}
		m := match{extent: extent{from + at, from + at + len(n.text)}, marker: n.marker}
		if n.encoding != "" {
			m = r.wholeBase64(text, from, m.extent, n)
		}
		found = append(found, m)
		from = m.end
	}
}

// outermost sorts matches, and drops those within another. Of equals, the simplest stays.
func outermost(found []match) []match {
	slices.SortStableFunc(found, func(a, b match) int {
		return cmp.Or(a.start-b.start, b.end-a.end, len(a.marker.Forms)-len(b.marker.Forms), a.guesses-b.guesses)
	})
	end := 0
	return slices.DeleteFunc(found, func(m match) bool {
		within := m.end <= end
		end = max(end, m.end)
		return within
	})
}

var toStandard = strings.NewReplacer("-", "+", "_", "/")

// wholeBase64 widens a match to all of the base64 that it is in, from floor on.
// A value of another length changes every character after it, so only the whole can be written again.
func (r Redactor) wholeBase64(text string, floor int, core extent, n needle) match {
	start := core.start
	for start > floor && isBase64(text[start-1]) {
		start--
	}
	if core.start-start < n.lead {
		return match{extent: core} // its start is cut off
	}
	start += (core.start - n.lead - start) % 4
	end := core.end
	for end < len(text) && isBase64(text[end]) {
		end++
	}
	if (end-start)%4 == 1 {
		end--
	}
	digits := text[start:end]
	decoded, _ := base64.RawStdEncoding.DecodeString(toStandard.Replace(digits)) // the alphabet and length are right
	marker := Marker{terms: r.termsOf(string(decoded)), Forms: []Form{n.encoding}}
	if strings.ContainsAny(digits, "-_") {
		marker.Forms = []Form{Base64URL}
	}
	padding := "==="[:(4-len(digits)%4)%4]
	if strings.HasPrefix(text[end:], padding) {
		end += len(padding)
	} else {
		marker = marker.in(Unpadded)
	}
	return match{extent: extent{start, max(end, core.end)}, marker: marker}
}

// termsOf spells a text as secrets and what lies between them. It returns nil unless it has secrets, all with names.
func (r Redactor) termsOf(text string) []string {
	var found []match
	for _, n := range r.encodable {
		found = append(found, r.occurrences(text, n)...)
	}
	var terms []string
	done := 0
	for _, m := range outermost(found) {
		if len(m.marker.terms) == 0 || m.start < done {
			return nil
		}
		if m.start > done {
			terms = append(terms, textTerm(text[done:m.start]))
		}
		terms = append(terms, m.marker.terms...)
		done = m.end
	}
	if done > 0 && done < len(text) {
		terms = append(terms, textTerm(text[done:]))
	}
	return terms
}
