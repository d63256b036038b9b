package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Example is a simple command as documentation shows it. One that only sets variables has no Args.
type Example struct {
	Command
	// Text is as it is spelt, on one line.
	Text string
	// Spelt has each of Args as it is spelt, with its quotes.
	Spelt []string
	// Settings are the variables that it sets: for itself if it has Args, and else for the commands after it.
	Settings []Setting
	// Input is its here-document, or its redirection from a file or a string.
	Input *Redirect
	// Output is its redirection to a file.
	Output *Redirect
	// Feed is the command whose output is piped to it, and Drain the one that its own is piped to.
	Feed, Drain *Example
	// Scope is the same for the commands of one subshell, and 0 outside any.
	Scope int
	// Conditional is set in a loop, a branch or a function, and after "||".
	Conditional bool
	// Background is set if it ends in "&".
	Background bool
}

// Setting is NAME=VALUE.
type Setting struct {
	Name string
	// Value is as one of Args is, and Spelt has its quotes.
	Value, Spelt string
	Exported     bool
}

// Redirect is a redirection.
type Redirect struct {
	// Operator is "<<" for any here-document.
	Operator string
	// Spelt is the word after the operator, or the text of a here-document.
	Spelt string
}

// ParseExample returns the commands among Examples.
func ParseExample(text string) []Command { return CommandsOf(Examples(text)) }

// CommandsOf leaves out the examples that only set variables.
func CommandsOf(examples []*Example) (commands []Command) {
	for _, e := range examples {
		if len(e.Args) > 0 {
			commands = append(commands, e.Command)
		}
	}
	return commands
}

// Examples is Parse for commands as documentation shows them: with prompts, with <placeholders> (which become
// {placeholders} in Args), and among lines that are not shell at all, which are passed over.
func Examples(text string) []*Example {
	text = withoutPrompts(text)
	r := exampleReader{spelt: text, masked: maskNotation(text)}
	if r.read(0, len(text), 0) || !strings.Contains(text, "\n") {
		return r.examples
	}
	lines := strings.SplitAfter(r.masked, "\n")
	start := 0
	for first := 0; first < len(lines); {
		count, size := r.readFrom(lines[first:], start, first)
		first += count
		start += size
	}
	return r.examples
}

// maxOpenLines bounds the search for the end of a quotation or a here-document, in text that is not all shell.
const maxOpenLines = 40

// exampleReader has two texts of one length, so that a place in the one that is parsed is a place in the other.
type exampleReader struct {
	spelt, masked string
	examples      []*Example
	scopes        int

	// The piece that is being read starts at an offset, after some lines.
	offset, linesBefore int
}

// readFrom reads the command that lines start with, and returns how many lines and bytes that took.
func (r *exampleReader) readFrom(lines []string, start, linesBefore int) (count, size int) {
	for count < len(lines) {
		size += len(lines[count])
		count++
		if !strings.HasSuffix(lines[count-1], "\\\n") {
			break
		}
	}
	if r.read(start, start+size, linesBefore) || !opensText().MatchString(r.masked[start:start+size]) {
		return count, size
	}
	longer := size
	for i := count; i < min(len(lines), count+maxOpenLines); i++ {
		longer += len(lines[i])
		if r.read(start, start+longer, linesBefore) {
			return i + 1, longer
		}
	}
	return count, size
}

// read reads a piece of the text, and reports whether it is shell.
func (r *exampleReader) read(start, end, linesBefore int) bool {
	file, err := parse(r.masked[start:end])
	if err != nil {
		return false
	}
	r.offset = start
	r.linesBefore = linesBefore
	r.walk(file, Example{})
	return true
}

// walk reads the statements below a node. Their examples start as copies of context.
func (r *exampleReader) walk(node syntax.Node, context Example) {
	syntax.Walk(node, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Stmt:
			r.statement(n, context)
			return false
		case *syntax.CmdSubst, *syntax.ProcSubst, *syntax.Subshell:
			if n != node {
				r.walk(n, r.inSubshell(context))
				return false
			}
		}
		return true
	})
}

func (r *exampleReader) inSubshell(context Example) Example {
	r.scopes++
	context.Scope = r.scopes
	return context
}

// statement returns the first and the last simple command of a pipeline, if it is one.
func (r *exampleReader) statement(stmt *syntax.Stmt, context Example) (first, last *Example) {
	context.Background = context.Background || stmt.Background
	switch c := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		first = r.add(stmt, c.Args, c.Assigns, context)
		r.walk(c, context)
	case *syntax.DeclClause:
		first = r.add(stmt, nil, c.Args, context)
		for i := range first.Settings {
			first.Settings[i].Exported = c.Variant.Value == "export"
		}
		r.walk(c, context)
	case *syntax.BinaryCmd:
		return r.binary(c, context)
	case *syntax.Subshell:
		r.walk(c, r.inSubshell(context))
	case *syntax.Block, *syntax.TimeClause:
		r.walk(c, context)
	case nil:
	default:
		context.Conditional = true
		r.walk(c, context)
	}
	for _, redirect := range stmt.Redirs {
		r.walk(redirect, context)
	}
	return first, first
}

func (r *exampleReader) binary(c *syntax.BinaryCmd, context Example) (first, last *Example) {
	first, feed := r.statement(c.X, context)
	context.Conditional = context.Conditional || c.Op == syntax.OrStmt
	drain, last := r.statement(c.Y, context)
	if c.Op == syntax.AndStmt || c.Op == syntax.OrStmt {
		return nil, nil
	}
	if feed != nil && drain != nil {
		feed.Drain = drain
		drain.Feed = feed
	}
	return first, last
}

func (r *exampleReader) add(stmt *syntax.Stmt, words []*syntax.Word, assigns []*syntax.Assign, e Example) *Example {
	masked := r.masked[r.offset:]
	e.Command = Command{Line: int(stmt.Pos().Line())}
	if len(words) > 0 {
		e.Command = commandOf(masked, stmt, words)
	}
	e.Line += r.linesBefore
	e.Text = strings.TrimSpace(lineBreak().ReplaceAllString(r.text(stmt.Cmd), " "))
	e.Spelt = slices.Grow(e.Spelt, len(words))
	for _, word := range words {
		e.Spelt = append(e.Spelt, r.text(word))
	}
	for _, a := range assigns {
		if a.Name != nil && a.Value != nil {
			value := unquote(masked, a.Value.Parts, false)
			e.Settings = append(e.Settings, Setting{Name: a.Name.Value, Value: value, Spelt: r.text(a.Value)})
		}
	}
	for _, redirect := range stmt.Redirs {
		r.addRedirect(&e, redirect)
	}
	r.examples = append(r.examples, &e)
	return &e
}

func (r *exampleReader) addRedirect(e *Example, redirect *syntax.Redirect) {
	plain := &Redirect{Operator: redirect.Op.String(), Spelt: r.text(redirect.Word)}
	switch {
	case redirect.Hdoc != nil:
		// The parser counts the line that ends a here-document as part of it.
		body := r.text(redirect.Hdoc)
		e.Input = &Redirect{Operator: "<<", Spelt: body[:strings.LastIndexByte(body, '\n')+1]}
	case redirect.Op == syntax.RdrIn, redirect.Op == syntax.WordHdoc:
		e.Input = plain
	case slices.Contains([]string{">", ">>"}, plain.Operator) && (redirect.N == nil || redirect.N.Value == "1"):
		e.Output = plain
	}
}

// text returns a node as it is spelt.
func (r *exampleReader) text(node syntax.Node) string {
	end := min(r.offset+int(node.End().Offset()), len(r.spelt))
	return r.spelt[min(r.offset+int(node.Pos().Offset()), end):end]
}
