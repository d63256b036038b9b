package shell

import (
	"fmt"
	"strconv"
	"strings"
	"sync"

	"skill-publish-verify/internal/sys/lazy"

	"mvdan.cc/sh/v3/syntax"
)

// Command is one simple command.
type Command struct {
	// Args are its words without their quotes. Expansions stay as they were written.
	Args []string
	// Writes are the targets of its output redirections.
	Writes []string
	// Line counts from 1 in the parsed text.
	Line int
}

// maxNesting is far above any real script's. Each level costs the parser stack, and a copy of the text inside it.
const maxNesting = 200

// SyntaxError says why a script cannot be parsed.
type SyntaxError struct {
	Line    int
	Problem string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Problem) }

// parsers are reused, since one is far larger than most of what it parses.
var parsers = sync.Pool{New: func() any { return syntax.NewParser(syntax.Variant(syntax.LangBash)) }}

func parse(script string) (*syntax.File, error) {
	if nestedTooDeeply(script) {
		return nil, &SyntaxError{Line: 1, Problem: "it is nested too deeply"}
	}
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	file, err := parser.Parse(strings.NewReader(script), "")
	if err == nil {
		return file, nil
	}
	// The parser has several types of error, which all read "LINE:COLUMN: problem".
	position, problem, _ := strings.Cut(err.Error(), ": ")
	digits, _, _ := strings.Cut(position, ":")
	line, _ := strconv.Atoi(digits)
	return nil, &SyntaxError{Line: line, Problem: problem}
}

func nestedTooDeeply(script string) bool {
	depth := 0
	for i := range len(script) {
		switch script[i] {
		case '(', '{':
			depth++
		case ')', '}':
			depth = max(0, depth-1)
		}
		if depth > maxNesting {
			return true
		}
	}
	return false
}

// Parse returns the simple commands of a script, nested ones included, in the order written.
// Its error is a *SyntaxError.
func Parse(script string) ([]Command, error) {
	file, err := parse(script)
	if err != nil {
		return nil, err
	}
	return TreeCommands(script, file), nil
}

func eachCommand(script string, file *syntax.File, visit func(Command, *syntax.Stmt, *syntax.CallExpr)) {
	syntax.Walk(file, func(n syntax.Node) bool {
		stmt, ok := n.(*syntax.Stmt)
		if !ok {
			return true
		}
		call, ok := stmt.Cmd.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 {
			return true
		}
		visit(commandOf(script, stmt, call.Args), stmt, call)
		return true
	})
}

func commandOf(script string, stmt *syntax.Stmt, words []*syntax.Word) Command {
	c := Command{Args: make([]string, 0, len(words)), Line: int(words[0].Pos().Line())}
	for _, word := range words {
		c.Args = append(c.Args, unquote(script, word.Parts, false))
	}
	for _, r := range stmt.Redirs {
		if r.Op == syntax.RdrOut || r.Op == syntax.AppOut || r.Op == syntax.RdrAll || r.Op == syntax.AppAll {
			c.Writes = append(c.Writes, unquote(script, r.Word.Parts, false))
		}
	}
	return c
}

var (
	bareEscape   = lazy.Regexp(`\\(.)`)
	quotedEscape = lazy.Regexp("\\\\([$`\"\\\\])")
)

func unquote(script string, parts []syntax.WordPart, quoted bool) string {
	if len(parts) == 1 {
		if plain, ok := parts[0].(*syntax.Lit); ok && !strings.Contains(plain.Value, `\`) {
			return plain.Value
		}
	}
	var b strings.Builder
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			switch {
			case !strings.Contains(p.Value, `\`):
				b.WriteString(p.Value)
			case quoted:
				b.WriteString(quotedEscape().ReplaceAllString(p.Value, "$1"))
			default:
				b.WriteString(bareEscape().ReplaceAllString(p.Value, "$1"))
			}
		case *syntax.SglQuoted:
			b.WriteString(p.Value)
		case *syntax.DblQuoted:
			b.WriteString(unquote(script, p.Parts, true))
		default:
			start := p.Pos().Offset()
			end := p.End().Offset()
			if start <= end && end <= uint(len(script)) {
				b.WriteString(script[start:end])
			}
		}
	}
	return b.String()
}
