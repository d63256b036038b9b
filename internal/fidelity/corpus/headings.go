package corpus

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"skill-publish-verify/internal/sys/lazy"
)

var (
	rawHTML   = lazy.Regexp(`(?i)^ *<(?:!--|script|pre|style|textarea)`)
	underline = lazy.Regexp(`\A {0,3}(?:=+|-+)[ \t]*(?:\n|\z)`)
)

// heading is one that divides a document. Those in code, lists and quotes do not.
type heading struct {
	// start and end are the offsets of its whole lines, with any underline.
	start, end int
	level      int
	title      string
}

// findHeadings returns the headings of source that come after the offset from.
func findHeadings(source string, from int) []heading {
	body := source[from:]
	root := newParser().Parse(text.NewReader([]byte(body)))
	var headings []heading
	for node := root.FirstChild(); node != nil; node = node.NextSibling() {
		if h, ok := asHeading(node, body); ok {
			h.start += from
			h.end += from
			headings = append(headings, h)
		}
	}
	return headings
}

// asHeading locates a node of body, if it is a heading with a title.
func asHeading(node ast.Node, body string) (heading, bool) {
	parsed, ok := node.(*ast.Heading)
	if !ok || parsed.Lines().Len() == 0 {
		return heading{}, false
	}
	first := parsed.Lines().At(0)
	last := parsed.Lines().At(parsed.Lines().Len() - 1)
	h := heading{
		start: strings.LastIndexByte(body[:first.Start], '\n') + 1,
		end:   endOfLine(body, last.Start),
		level: parsed.Level,
		title: strings.Join(strings.Fields(body[first.Start:last.Stop]), " "),
	}
	if strings.Contains(body[h.start:first.Start], "#") {
		return h, true
	}
	if body[first.Start] == '<' { // HTML with a rule under it only looks like an underlined heading
		return heading{}, false
	}
	h.end += len(underline().FindString(body[h.end:]))
	return h, true
}

// endOfLine returns the offset just after the line that holds the offset at.
func endOfLine(body string, at int) int {
	if n := strings.IndexByte(body[at:], '\n'); n >= 0 {
		return at + n + 1
	}
	return len(body)
}

func newParser() parser.Parser {
	html := parser.NewHTMLBlockParser()
	blocks := parser.DefaultBlockParsers()
	for i, block := range blocks {
		if block.Value == html {
			blocks[i].Value = rawHTMLParser{html}
		}
	}
	return parser.NewParser(parser.WithBlockParsers(blocks...))
}

// rawHTMLParser opens an HTML block only for a comment, or an element whose content is not Markdown.
// In CommonMark any tag opens a block that runs to the next blank line, which would
// swallow the start of a code fence after <summary> or an MDX component.
type rawHTMLParser struct{ parser.BlockParser }

func (p rawHTMLParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	if !rawHTML().Match(line) {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, pc)
}
