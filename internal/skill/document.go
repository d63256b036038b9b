package skill

import (
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/shell"
)

// Document is a Markdown file, cut into blocks.
type Document struct {
	Path   string
	Blocks []*Block
}

// Block is a paragraph, a list item's text, a heading or a block of code.
type Block struct {
	Text string
	// Line is where Text begins.
	Line int
	// Headings are those that the block stands under, outermost first.
	Headings []string
	// Sections are Headings without the document's title.
	Sections []string
	// Markers are those that hold for it.
	Markers []Marker
	// Previous is the block before it, or nil.
	Previous *Block
	Code     bool
	// Language is that of a fence, in lower case.
	Language string
	// Links and Spans are the link targets and the code spans of prose.
	Links, Spans []Inline

	examples []*shell.Example
	commands []shell.Command
	parsed   bool
}

// Inline is a piece of a block of prose.
type Inline struct {
	Text string
	Line int
}

var (
	// scriptFences hold commands alone, and sessionFences may have output or drawings among them.
	scriptFences  = []string{"sh", "bash", "shell", "zsh", "shellscript"}
	sessionFences = []string{
		"", "console", "terminal", "shell-session", "sh-session", "cmd", "powershell", "text", "txt", "plaintext",
	}
)

// IsShell reports whether the block is code that may hold commands.
func (b *Block) IsShell() bool {
	return b.IsScript() || b.Code && slices.Contains(sessionFences, b.Language)
}

// IsScript reports whether the block is marked as commands alone, with no output or drawing among them.
func (b *Block) IsScript() bool {
	return b.Code && (slices.Contains(scriptFences, b.Language) || b.Language == loadTimeFence)
}

// loadTimeFence marks commands that a host runs as it loads the skill.
const loadTimeFence = "!"

// Examples returns the commands and the settings in a block of shell code, or in the code spans
// of prose. Their lines are the document's. They are parsed only once.
func (b *Block) Examples() []*shell.Example {
	if b.parsed {
		return b.examples
	}
	b.parsed = true
	sources := b.Spans
	read := shell.SpanExamples
	if b.IsShell() {
		sources = []Inline{{b.Text, b.Line}}
		read = shell.Examples
	}
	for _, source := range sources {
		for _, e := range read(source.Text) {
			e.Line += source.Line - 1
			b.examples = append(b.examples, e)
		}
	}
	return b.examples
}

// Commands returns the commands among Examples.
func (b *Block) Commands() []shell.Command {
	if b.commands == nil {
		b.commands = shell.CommandsOf(b.Examples())
	}
	return b.commands
}

const maxLine = 8 << 10

// markdown is safe for concurrent use. It leaves emphasis as text, since only links and code spans are wanted.
var markdown = sync.OnceValue(func() parser.Parser {
	isEmphasis := func(p util.PrioritizedValue) bool { return p.Value == parser.NewEmphasisParser() }
	return parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithInlineParsers(slices.DeleteFunc(parser.DefaultInlineParsers(), isEmphasis)...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)
})

// ParseDocument reads Markdown, passing over its frontmatter.
func ParseDocument(path, content string) *Document {
	lines := strings.Split(content, "\n")
	if front := frontmatterLines(lines); front > 0 {
		clear(lines[:front])
		lines = append(lines, "")
	}
	// The parser's time grows with the square of a line's nesting, and no line this long is meant to be read.
	for i, line := range lines {
		lines[i] = line[:min(len(line), maxLine)]
	}
	content = strings.Join(lines, "\n")
	r := documentReader{Document: &Document{Path: path}, content: content, source: []byte(content)}
	r.lines = excerpt.NewLines(content)
	_ = ast.Walk(markdown().Parse(text.NewReader(r.source)), r.visit)
	return r.Document
}

type documentReader struct {
	*Document
	// content and source are the same text.
	content  string
	source   []byte
	lines    excerpt.Lines
	levels   []int
	headings []string
	// titled is set while the outermost of headings is the document's title.
	titled bool
	// pending are the markers that wait for a block, and marked the nodes that earlier ones hold for.
	pending []Marker
	marked  []markedNode
}

type markedNode struct {
	node    ast.Node
	markers []Marker
}

func (r *documentReader) visit(node ast.Node, entering bool) (ast.WalkStatus, error) {
	if node.Type() == ast.TypeBlock {
		r.followMarkers(node, entering)
	}
	if !entering {
		return ast.WalkContinue, nil
	}
	if node.Type() == ast.TypeBlock {
		if node.Lines().Len() > 0 {
			r.addBlock(node)
		}
		return ast.WalkContinue, nil
	}
	if len(r.Blocks) == 0 || node.Kind() == ast.KindText {
		return ast.WalkContinue, nil
	}
	block := r.Blocks[len(r.Blocks)-1]
	line := max(block.Line, r.lines.At(node.Pos()))
	switch node := node.(type) {
	case *ast.Link:
		block.Links = append(block.Links, Inline{string(node.Destination), line})
	case *ast.Image:
		block.Links = append(block.Links, Inline{string(node.Destination), line})
	case *ast.CodeSpan:
		var code strings.Builder
		for child := node.FirstChild(); child != nil; child = child.NextSibling() {
			if part, ok := child.(*ast.Text); ok {
				code.Write(part.Segment.Value(r.source))
			}
		}
		span := strings.ReplaceAll(code.String(), "\n", " ")
		if strings.HasPrefix(block.Text, "|") { // in a table, a bare pipe would end the cell
			span = strings.ReplaceAll(span, `\|`, "|")
		}
		block.Spans = append(block.Spans, Inline{span, line})
	}
	return ast.WalkContinue, nil
}

// followMarkers gives the pending markers to the node that begins, and drops those whose node or section ends.
func (r *documentReader) followMarkers(node ast.Node, entering bool) {
	if len(r.marked) == 0 && len(r.pending) == 0 {
		return
	}
	heading, isHeading := node.(*ast.Heading)
	r.marked = slices.DeleteFunc(r.marked, func(m markedNode) bool {
		if section, ok := m.node.(*ast.Heading); ok {
			return entering && isHeading && heading.Level <= section.Level
		}
		return !entering && m.node == node
	})
	if entering && len(r.pending) > 0 {
		r.marked = append(r.marked, markedNode{node, r.pending})
		r.pending = nil
	}
}

// textOf joins the lines of a block. Most stand in one piece, which needs no copy.
func (r *documentReader) textOf(lines *text.Segments) string {
	start := lines.At(0).Start
	end := start
	for i := range lines.Len() {
		line := lines.At(i)
		lacksEnd := line.ForceNewline && !strings.HasSuffix(r.content[line.Start:line.Stop], "\n")
		if line.Start != end || line.Padding > 0 || lacksEnd {
			return string(lines.Value(r.source))
		}
		end = line.Stop
	}
	return r.content[start:end]
}

func (r *documentReader) addBlock(node ast.Node) {
	block := &Block{Text: r.textOf(node.Lines()), Line: r.lines.At(node.Lines().At(0).Start)}
	switch node := node.(type) {
	case *ast.Heading:
		depth := sort.SearchInts(r.levels, node.Level)
		if depth == 0 {
			r.titled = node.Level == 1 && len(r.levels) == 0
		}
		r.levels = append(r.levels[:depth], node.Level)
		r.headings = append(r.headings[:depth:depth], block.Text)
	case *ast.FencedCodeBlock:
		block.Code = true
		block.Language = strings.ToLower(string(node.Language(r.source)))
	case *ast.CodeBlock:
		block.Code = true
	}
	block.Headings = r.headings
	block.Sections = r.headings
	if r.titled {
		block.Sections = r.headings[1:]
	}
	for _, m := range r.marked {
		block.Markers = append(block.Markers, m.markers...)
	}
	if marker, ok := markerAtEnd(block); ok {
		r.pending = []Marker{marker}
		if last := len(r.marked) - 1; last >= 0 && r.marked[last].node == node && node.Kind() == ast.KindHTMLBlock {
			r.pending = append(r.pending, r.marked[last].markers...) // several stand over one block
		}
	}
	if len(r.Blocks) > 0 {
		block.Previous = r.Blocks[len(r.Blocks)-1]
	}
	r.Blocks = append(r.Blocks, block)
}

// frontmatterLines returns how many lines the frontmatter takes up, with both of its --- lines, or 0.
func frontmatterLines(lines []string) int {
	isRule := func(line string) bool { return strings.TrimRight(line, " \t") == "---" }
	if !isRule(lines[0]) {
		return 0
	}
	end := slices.IndexFunc(lines[1:], isRule)
	if end < 0 {
		return 0
	}
	return end + 2
}
