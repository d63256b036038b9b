package shell

import "mvdan.cc/sh/v3/syntax"

// Tree returns the syntax tree of a script, for a reader that needs more than its commands.
// Its error is a *SyntaxError.
func Tree(script string) (*syntax.File, error) { return parse(script) }

// Word returns a word of a script's Tree without its quotes. Expansions stay as they were written.
func Word(script string, word *syntax.Word) string { return unquote(script, word.Parts, false) }
