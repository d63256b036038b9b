package corpus

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/lazy"
)

// maxSection is the most bytes that a model is asked to inventory at once. With more, it overlooks things.
const maxSection = 12_000

var (
	frontmatter = lazy.Regexp(`(?s)\A(?:---[ \t]*\n[\w-]+:.*?\n---|\+\+\+[ \t]*\n.*?\n\+\+\+)[ \t]*(?:\n|\z)`)
	titleField  = lazy.Regexp(`(?m)^title[ \t]*[:=][ \t]*["']?([^"'\s>|].*?)["']?[ \t]*$`)
	// trailingTable captures the first row of a table that runs to the end of the text.
	trailingTable = lazy.Regexp(`(?m)^(\|.*)\n\|[-:| ]+\n(?:\|.*\n)*\z`)
)

// Section is the text from one heading to the next, or a part of that if it is long.
type Section struct {
	// ID stays the same when the text, or another section, is edited.
	ID       string `json:"id"`
	Document string `json:"document"`
	// Heading joins the frontmatter's title, the enclosing headings and the section's own with " > ".
	Heading string `json:"heading"`
	Line    int    `json:"line"`
	// Start is its offset in the document, in bytes.
	Start int    `json:"-"`
	Text  string `json:"-"`
}

// Place names the section in a message.
func (s Section) Place() string {
	if s.Heading == "" {
		return fmt.Sprintf("%s:%d", s.Document, s.Line)
	}
	return fmt.Sprintf("%s:%d (%s)", s.Document, s.Line, s.Heading)
}

// Sections splits a document. No section has the frontmatter, or a heading that only introduces deeper ones.
func (d Document) Sections() []Section {
	front := frontmatter().FindString(d.Text)
	var documentTitle string
	if m := titleField().FindStringSubmatch(front); m != nil {
		documentTitle = m[1]
	}
	// Two empty headings of level 0 mark where the text starts and ends.
	headings := slices.Concat(
		[]heading{{start: len(front), end: len(front)}},
		findHeadings(d.Text, len(front)),
		[]heading{{start: len(d.Text), end: len(d.Text)}},
	)
	s := splitter{document: d, line: 1, uses: map[string]int{}}
	var path []heading
	for i, h := range headings[:len(headings)-1] {
		next := headings[i+1]
		path = descend(path, h)
		// A subheading with no text and nothing deeper under it may be a statement itself: "## Timeouts are 30 s".
		mayBeStatement := h.level > 1 && next.level <= h.level
		if mayBeStatement || strings.TrimSpace(d.Text[h.end:next.start]) != "" {
			s.split(fullTitle(documentTitle, path), h.start, next.start)
		}
	}
	return s.sections
}

// descend returns the headings of path that enclose h, followed by h.
func descend(path []heading, h heading) []heading {
	path = slices.DeleteFunc(path, func(outer heading) bool { return outer.level >= h.level || outer.level == 0 })
	return append(path, h)
}

func fullTitle(documentTitle string, path []heading) string {
	var titles []string
	if documentTitle != "" && documentTitle != path[0].title {
		titles = append(titles, documentTitle)
	}
	for _, h := range path {
		titles = append(titles, h.title)
	}
	return strings.TrimSuffix(strings.Join(titles, " > "), " > ")
}

// splitter collects the sections of a document, from its start to its end.
type splitter struct {
	document Document
	sections []Section
	// line is the number of the line that holds offset.
	line, offset int
	// uses counts the sections that have each title, which sets their IDs apart.
	uses map[string]int
}

// split adds the text from start to end as one section, or as several if it is long.
func (s *splitter) split(title string, start, end int) {
	var columns string
	for start < end {
		part := firstPart(s.document.Text[start:end])
		heading := title
		// A part that begins inside a table cannot be understood without the names of its columns.
		if columns != "" && strings.HasPrefix(part, "|") {
			heading += " (a table with the columns " + columns + ")"
		}
		if m := trailingTable().FindStringSubmatch(part); m != nil {
			columns = m[1]
		}
		if strings.TrimSpace(part) != "" {
			s.uses[title]++
			s.sections = append(s.sections, Section{
				ID:       "s-" + digest.Of(s.document.Path, title, s.uses[title])[:10],
				Document: s.document.Path,
				Heading:  heading,
				Line:     s.advanceTo(start),
				Start:    start,
				Text:     strings.TrimRight(part, " \t\n"),
			})
		}
		start += len(part)
	}
}

// advanceTo moves forward to an offset, and returns the number of its line.
func (s *splitter) advanceTo(offset int) int {
	s.line += strings.Count(s.document.Text[s.offset:offset], "\n")
	s.offset = offset
	return s.line
}

// firstPart returns as much of text as a section can hold, ending at the best break in its second half.
func firstPart(text string) string {
	if len(text) <= maxSection {
		return text
	}
	for _, mark := range []string{"\n\n", "\n", ". ", " "} {
		if at := strings.LastIndex(text[:maxSection], mark); at > maxSection/2 {
			return text[:at+len(mark)]
		}
	}
	end := maxSection
	for end > maxSection-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end]
}
