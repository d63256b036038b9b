package shell

import (
	"strings"

	"skill-publish-verify/internal/lazy"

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
	// Span covers the command without its redirections, and ArgSpans each of Args.
	Span     Span
	ArgSpans []Span
}

// Span is a range of bytes in the parsed text.
type Span struct{ Start, End int }

func spanOf(n syntax.Node) Span { return Span{int(n.Pos().Offset()), int(n.End().Offset())} }

func parse(script string) (*syntax.File, error) {
	return syntax.NewParser(syntax.Variant(syntax.LangBash)).Parse(strings.NewReader(script), "")
}

// Parse returns the simple commands of a script, nested ones included, in the order written.
func Parse(script string) ([]Command, error) {
	file, err := parse(script)
	if err != nil {
		return nil, err
	}
	var commands []Command
	syntax.Walk(file, func(n syntax.Node) bool {
		stmt, ok := n.(*syntax.Stmt)
		if !ok {
			return true
		}
		call, ok := stmt.Cmd.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 {
			return true
		}
		c := Command{Line: int(call.Args[0].Pos().Line()), Span: spanOf(call)}
		for _, word := range call.Args {
			c.Args = append(c.Args, unquote(script, word.Parts, false))
			c.ArgSpans = append(c.ArgSpans, spanOf(word))
		}
		for _, r := range stmt.Redirs {
			if r.Op == syntax.RdrOut || r.Op == syntax.AppOut || r.Op == syntax.RdrAll || r.Op == syntax.AppAll {
				c.Writes = append(c.Writes, unquote(script, r.Word.Parts, false))
			}
		}
		commands = append(commands, c)
		return true
	})
	return commands, nil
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
			if s := spanOf(p); s.Start <= s.End && s.End <= len(script) {
				b.WriteString(script[s.Start:s.End])
			}
		}
	}
	return b.String()
}
