package lint

import (
	"slices"
	"sort"
	"strings"

	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/usage"
	"skill-publish-verify/internal/sys/lazy"
)

var (
	// testsForFile matches code, in any language, that looks for a file or carries on without it.
	testsForFile = lazy.Regexp(`(?i:exists|is_?file|is_?dir)\w*\??\(|(?:\[|\btest) +(?:! +)?-[defrsx] |` +
		`\|\| *(?:true\b|:)|2> */dev/null *\|\|`)
	saysOptional = lazy.Regexp(`(?i)\b(?:if|when|where) (?:\S+ ){0,3}?(?:exists?|present|available|installed)\b|` +
		`\boptional(?:ly)?\b|\bfall(?:s|ing)? ?back\b`)
	saysBadInput = lazy.Regexp(`(?i)\b(?:reject(?:s|ed)?|refuse[sd]?|blocked|invalid|malicious|unsafe|traversal|` +
		`attacks?|forbidden|not allowed|bad|wrong|hard-?cod\w+|non-?portable|leak\w*|redact\w*)\b|[❌✗]`)

	notationTable  = lazy.Regexp(`(?i)\b(?:notation|syntax|conventions?|placeholders?)\b`)
	notationColumn = lazy.Regexp(`(?i)^\W*(?:path )?(?:pattern|example|form|format|written|you write|means|` +
		`resolves to|becomes|expands to)s?\W*$`)
)

// passage is a line of a document, with its block.
type passage struct {
	block *skill.Block
	lines []string
	index int
}

// passageAt has an empty block for a line of the frontmatter.
func (f *facts) passageAt(at skill.Place) passage {
	blocks := f.Document(at.File).Blocks
	after := sort.Search(len(blocks), func(i int) bool { return blocks[i].Line > at.Line })
	if after == 0 {
		return passage{block: &skill.Block{}, lines: f.linesOf(f.Text), index: at.Line - 1}
	}
	b := blocks[after-1]
	return passage{block: b, lines: f.linesOf(b.Text), index: at.Line - b.Line}
}

func (p passage) line() string { return p.around(0, 0) }

// around returns the line, with some of those before and after it.
func (p passage) around(before, after int) string {
	end := max(0, min(p.index+after+1, len(p.lines)))
	return strings.Join(p.lines[min(max(0, p.index-before), end):end], "\n")
}

// remarks returns what is said of the line: the line itself in prose, and in code its comments and the lead-in.
func (p passage) remarks() string {
	if !p.block.Code {
		return p.line()
	}
	var remarks []string
	for line := range strings.Lines(p.around(1, 0)) {
		if _, comment, found := strings.Cut(line, "# "); found {
			remarks = append(remarks, comment)
		}
	}
	if lead := p.block.Previous; lead != nil && !lead.Code {
		sentences := skill.Sentences(strings.TrimRight(lead.Text, ". \n"))
		remarks = append(remarks, sentences[len(sentences)-1])
	}
	return strings.Join(remarks, "\n")
}

// isGuarded reports whether the commands are ready for a file on the line to be absent.
func (p passage) isGuarded() bool {
	above := strings.TrimSpace(p.around(1, -1))
	return testsForFile().MatchString(p.line()) || strings.HasPrefix(above, "if ") && testsForFile().MatchString(above)
}

// isOptional also counts words to that effect.
func (p passage) isOptional() bool { return p.isGuarded() || saysOptional().MatchString(p.remarks()) }

// isBadSample reports whether the line shows input that is to be refused or found.
func (p passage) isBadSample() bool { return saysBadInput().MatchString(p.remarks()) }

// explainsNotation reports whether a path stands in a table that shows how paths are written.
func (p passage) explainsNotation(ref usage.Reference) bool {
	if p.block.Code || !strings.HasPrefix(p.lines[0], "|") {
		return false
	}
	header := strings.Split(p.lines[0], "|")
	if notationTable().MatchString(header[1]) {
		return true
	}
	column := slices.IndexFunc(strings.Split(p.line(), "|"), func(cell string) bool {
		return strings.Contains(cell, ref.Text)
	})
	return ref.Form == usage.InProse && column >= 0 && column < len(header) &&
		notationColumn().MatchString(header[column])
}
