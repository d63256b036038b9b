package shell

import (
	"errors"
	"strings"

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

func parse(script string) (*syntax.File, error) {
	depth := 0
	for i := range len(script) {
		switch script[i] {
		case '(', '{':
			if depth++; depth > maxNesting {
				return nil, errors.New("1:1: it is nested too deeply")
			}
		case ')', '}':
			depth = max(0, depth-1)
		}
	}
	return syntax.NewParser(syntax.Variant(syntax.LangBash)).Parse(strings.NewReader(script), "")
}

// Parse returns the simple commands of a script, nested ones included, in the order written.
func Parse(script string) ([]Command, error) {
	file, err := parse(script)
	if err != nil {
		return nil, err
	}
	var commands []Command
	eachCommand(script, file, func(c Command, _ *syntax.Stmt, _ *syntax.CallExpr) { commands = append(commands, c) })
	return commands, nil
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
		c := Command{Line: int(call.Args[0].Pos().Line())}
		for _, word := range call.Args {
			c.Args = append(c.Args, unquote(script, word.Parts, false))
		}
		for _, r := range stmt.Redirs {
			if r.Op == syntax.RdrOut || r.Op == syntax.AppOut || r.Op == syntax.RdrAll || r.Op == syntax.AppAll {
				c.Writes = append(c.Writes, unquote(script, r.Word.Parts, false))
			}
		}
		visit(c, stmt, call)
		return true
	})
}

var (
	bareEscape   = lazy.Regexp(`\\(.)`)
	quotedEscape = lazy.Regexp("\\\\([$`\"\\\\])")
)

func unquote(script string, parts []syntax.WordPart, quoted bool) string {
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
			if start, end := p.Pos().Offset(), p.End().Offset(); start <= end && end <= uint(len(script)) {
				b.WriteString(script[start:end])
			}
		}
	}
	return b.String()
}
