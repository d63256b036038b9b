package shell

import (
	"cmp"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// Span is a part of a script, with its text unquoted.
type Span struct {
	Start, End int
	Text       string
}

// Located is a simple command, with the place of each of its parts.
type Located struct {
	Command
	// Settings are the NAME=VALUE words before it, and Words has one for each of Args.
	Settings, Words []Span
	// Targets are the files that it is redirected to or from.
	Targets []Span
	// Input is its redirection of stdin, whole. The text is that of the word after the operator.
	Input *Span
	// Piped is set if it reads from a pipe.
	Piped bool
	// ScopeEnd is where the innermost subshell that holds it ends, or else the script.
	ScopeEnd int
}

// Locate returns the simple commands of a script, in the order written; none if it cannot be parsed.
func Locate(script string) (all []Located) {
	file, err := parse(script)
	if err != nil {
		return nil
	}
	spanOf := func(n syntax.Node, text string) Span {
		return Span{int(n.Pos().Offset()), int(n.End().Offset()), text}
	}
	var scopes, pipes []Span
	syntax.Walk(file, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Subshell, *syntax.CmdSubst:
			scopes = append(scopes, spanOf(n, ""))
		case *syntax.BinaryCmd:
			if n.Op == syntax.Pipe || n.Op == syntax.PipeAll {
				pipes = append(pipes, spanOf(n.Y, ""))
			}
		}
		return true
	})
	eachCommand(script, file, func(c Command, stmt *syntax.Stmt, call *syntax.CallExpr) {
		l := Located{Command: c, ScopeEnd: len(script)}
		for _, assign := range call.Assigns {
			at := spanOf(assign, "")
			l.Settings = append(l.Settings, spanOf(assign, script[at.Start:at.End]))
		}
		for i, word := range call.Args {
			l.Words = append(l.Words, spanOf(word, c.Args[i]))
		}
		for _, r := range stmt.Redirs {
			target := unquote(script, r.Word.Parts, false)
			l.Targets = append(l.Targets, spanOf(r.Word, target))
			if r.Op == syntax.RdrIn || r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc || r.Op == syntax.WordHdoc {
				l.Input = new(spanOf(r, target))
			}
		}
		holds := func(s Span) bool { return s.Start <= l.Words[0].Start && l.Words[0].Start < s.End }
		l.Piped = slices.ContainsFunc(pipes, holds)
		for _, scope := range scopes {
			if holds(scope) {
				l.ScopeEnd = min(l.ScopeEnd, scope.End)
			}
		}
		all = append(all, l)
	})
	return all
}

// Replace puts the text of each edit in its place in a script. Of edits that overlap, the first to start is made.
func Replace(script string, edits []Span) string {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Span) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	var out []byte
	at := 0
	for _, edit := range edits {
		if edit.Start >= at {
			out = append(out, script[at:edit.Start]+edit.Text...)
			at = edit.End
		}
	}
	return string(out) + script[at:]
}
