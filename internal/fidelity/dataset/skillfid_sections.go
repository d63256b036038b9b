package dataset

import (
	"cmp"
	"slices"
	"sort"

	"skill-publish-verify/internal/fidelity/corpus"
	"skill-publish-verify/internal/sys/digest"
)

// span is a range of bytes in a document.
type span struct{ start, end int }

// deriveSections gives every question and item a section, since skillfid does not store where its own lie.
// They are those of a build, but that neighbours are joined where one question quotes from both.
func (d *Dataset) deriveSections() {
	quotes := d.Quotes()
	quoted := map[string][]span{}
	for _, q := range d.Questions {
		document, s := quotedSpan(q, quotes)
		quoted[document] = append(quoted[document], s)
	}
	sections := map[string][]CoveredSection{}
	for _, document := range d.Documents {
		sections[document.Path] = sectionsAround(document, quoted[document.Path])
		d.Coverage.Sections = append(d.Coverage.Sections, sections[document.Path]...)
	}
	sectionAt := func(document string, offset int) string {
		candidates := sections[document]
		at := sort.Search(len(candidates), func(i int) bool { return candidates[i].End > offset })
		if at == len(candidates) {
			return ""
		}
		return candidates[at].ID
	}
	for i, item := range d.Items {
		quote := quotes[item.ID]
		d.Items[i].SectionID = sectionAt(quote.Document, quote.Start)
	}
	for i, q := range d.Questions {
		document, s := quotedSpan(q, quotes)
		d.Questions[i].SectionID = sectionAt(document, s.start)
	}
}

// quotedSpan returns the document of a question's first quote, and the range that holds all its quotes there.
func quotedSpan(q Question, quotes map[string]Evidence) (document string, s span) {
	for i, id := range q.ItemIDs() {
		switch quote := quotes[id]; {
		case i == 0:
			document = quote.Document
			s = span{quote.Start, quote.End}
		case quote.Document == document:
			s = span{min(s.start, quote.Start), max(s.end, quote.End)}
		}
	}
	return document, s
}

// sectionsAround widens each span to whole sections of the document, and joins those that then overlap.
func sectionsAround(document corpus.Document, spans []span) []CoveredSection {
	parts := document.Sections()
	// What a build passes over at the top, such as the frontmatter, may have been quoted too.
	if len(parts) == 0 || parts[0].Start > 0 {
		parts = slices.Insert(parts, 0, corpus.Section{
			ID: "s-" + digest.Of(document.Path)[:10], Document: document.Path, Line: 1,
		})
	}
	partAt := func(offset int) corpus.Section {
		return parts[sort.Search(len(parts), func(i int) bool { return parts[i].Start > offset })-1]
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var sections []CoveredSection
	for _, s := range spans {
		first := partAt(s.start)
		last := partAt(max(s.start, s.end-1))
		end := min(max(s.end, last.Start+len(last.Text)), len(document.Text))
		if n := len(sections) - 1; n >= 0 && first.Start < sections[n].End {
			sections[n].End = max(sections[n].End, end)
			continue
		}
		sections = append(sections, CoveredSection{Section: first, Start: first.Start, End: end})
	}
	return sections
}
