package shell

import "mvdan.cc/sh/v3/syntax"

// IsInert reports whether text is one word that runs nothing when a shell expands it.
func IsInert(text string) bool {
	const program = "x "
	file, err := parse(program + text + " x")
	if err != nil || len(file.Stmts) != 1 {
		return false
	}
	call, ok := file.Stmts[0].Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) != 3 {
		return false
	}
	word := call.Args[1]
	inert := int(word.Pos().Offset()) == len(program) && int(word.End().Offset()) == len(program)+len(text)
	syntax.Walk(word, func(n syntax.Node) bool {
		switch n := n.(type) {
		case nil, *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		case *syntax.ParamExp:
			hasDefault := n.Exp != nil && (n.Exp.Op == syntax.DefaultUnset || n.Exp.Op == syntax.DefaultUnsetOrNull)
			isPlain := !n.Excl && n.Index == nil && n.Slice == nil && n.Repl == nil
			inert = inert && isPlain && (n.Exp == nil || hasDefault)
		default:
			inert = false
		}
		return inert
	})
	return inert
}

// Unquote returns a word without its quotes. Expansions stay as they were written.
func Unquote(word string) string {
	if examples := Examples("x " + word); len(examples) > 0 && len(examples[0].Args) == 2 {
		return examples[0].Args[1]
	}
	return word
}
