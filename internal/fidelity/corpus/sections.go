package corpus

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/lazy"
)

// maxSection is the most bytes that a model is asked to inventory at once. With more, it overlooks things.
const maxSection = 12_000

// Section is the text from one heading to the next, or a part of that if it is long.
type Section struct {
	// ID stays the same when the text, or another section, is edited.
	ID       string `json:"id"`
	Document string `json:"document"`
	// Heading is its own with those above it and the title in the frontmatter, joined by " > ".
	Heading string `json:"heading"`
	Line    int    `json:"line"`
	// Start is its offset in the document, in bytes.
	Start int    `json:"-"`
	Text  string `json:"-"`
}

// heading is one at the top level of a document; those in code, lists and quotes do not divide it.
type heading struct {
	start, end, level int
	title             string
}

var (
	frontmatter = lazy.Regexp(`(?s)\A(?:---[ \t]*\n[\w-]+:.*?\n---|\+\+\+[ \t]*\n.*?\n\+\+\+)[ \t]*(?:\n|\z)`)
	titleField  = lazy.Regexp(`(?m)^title[ \t]*[:=][ \t]*["']?([^"'\s>|].*?)["']?[ \t]*$`)
	tableHead   = lazy.Regexp(`(?m)^(\|.*)\n\|[-:| ]+\n(?:\|.*\n)*\z`)
	rawHTML     = lazy.Regexp(`(?i)^ *<(?:!--|script|pre|style|textarea)`)
	underline   = lazy.Regexp(`\A {0,3}(?:=+|-+)[ \t]*(?:\n|\z)`)
)

// rawHTMLParser takes for HTML only what hides Markdown. In CommonMark any tag starts a block that
// runs to the next blank line, and so swallows the start of a fence after <summary> or an MDX component.
type rawHTMLParser struct{ parser.BlockParser }

func (p rawHTMLParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if line, _ := reader.PeekLine(); !rawHTML().Match(line) {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, pc)
}

func newParser() parser.Parser {
	blocks := parser.DefaultBlockParsers()
	for i, b := range blocks {
		if html := parser.NewHTMLBlockParser(); b.Value == html {
			blocks[i].Value = rawHTMLParser{html}
		}
	}
	return parser.NewParser(parser.WithBlockParsers(blocks...))
}

func headings(source string, from int) (all []heading) {
	body := source[from:]
	for node := newParser().Parse(text.NewReader([]byte(body))).FirstChild(); node != nil; node = node.NextSibling() {
		h, ok := node.(*ast.Heading)
		if !ok || h.Lines().Len() == 0 {
			continue
		}
		first, last := h.Lines().At(0), h.Lines().At(h.Lines().Len()-1)
		start, end := strings.LastIndexByte(body[:first.Start], '\n')+1, len(body)
		if n := strings.IndexByte(body[last.Start:], '\n'); n >= 0 {
			end = last.Start + n + 1
		}
		if !strings.Contains(body[start:first.Start], "#") {
			if body[first.Start] == '<' { // a block of HTML, with a rule under it
				continue
			}
			end += len(underline().FindString(body[end:]))
		}
		all = append(all, heading{from + start, from + end, h.Level, strings.Join(strings.Fields(body[first.Start:last.Stop]), " ")})
	}
	return all
}

// Sections splits a document. Its frontmatter, and a heading that only has others under it, are in none.
func (d Document) Sections() (sections []Section) {
	from := len(frontmatter().FindString(d.Text))
	all := append([]heading{{start: from, end: from}}, headings(d.Text, from)...)
	named := titleField().FindStringSubmatch(d.Text[:from])
	var above []heading
	line, counted, seen := 1, 0, map[string]int{}
	for i, h := range all {
		end := len(d.Text)
		if i+1 < len(all) {
			end = all[i+1].start
		}
		above = append(slices.DeleteFunc(above, func(outer heading) bool { return outer.level >= h.level || outer.level == 0 }), h)
		// A heading with nothing at all under it may be a statement itself: "## Timeouts are 30 s".
		if strings.TrimSpace(d.Text[h.end:end]) == "" && (h.level <= 1 || i+1 < len(all) && all[i+1].level > h.level) {
			continue
		}
		var titles []string
		if named != nil && above[0].title != named[1] {
			titles = append(titles, named[1])
		}
		for _, outer := range above {
			titles = append(titles, outer.title)
		}
		title := strings.TrimSuffix(strings.Join(titles, " > "), " > ")
		// A part that begins inside a table has the names of its columns in its heading.
		for start, columns := h.start, ""; start < end; {
			part := firstPart(d.Text[start:end])
			heading := title
			if columns != "" && strings.HasPrefix(part, "|") {
				heading += " (a table with the columns " + columns + ")"
			}
			if m := tableHead().FindStringSubmatch(part); m != nil {
				columns = m[1]
			}
			line, counted = line+strings.Count(d.Text[counted:start], "\n"), start
			if strings.TrimSpace(part) != "" {
				seen[title]++
				sections = append(sections, Section{"s-" + digest.Of(d.Path, title, seen[title])[:10], d.Path, heading, line, start, strings.TrimRight(part, " \t\n")})
			}
			start += len(part)
		}
	}
	return sections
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

// Find locates a quote in the section, and returns its offsets in the section's text.
// Only its white space may differ, since a model will join the lines of a paragraph.
func (s Section) Find(quote string) (start, end int, found bool) {
	words := strings.Fields(quote)
	if len(words) == 0 || len(quote) > 4*maxSection {
		return 0, 0, false
	}
	if start = strings.Index(s.Text, strings.TrimSpace(quote)); start >= 0 {
		return start, start + len(strings.TrimSpace(quote)), true
	}
	for i, word := range words {
		words[i] = regexp.QuoteMeta(word)
	}
	pattern, err := regexp.Compile(strings.Join(words, `[\s\p{Z}]+`))
	if err != nil {
		return 0, 0, false
	}
	if at := pattern.FindStringIndex(s.Text); at != nil {
		return at[0], at[1], true
	}
	return 0, 0, false
}
