package sh

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"skill-publish-verify/internal/lang"
)

// loop reads a loop over the options. rest is what follows it.
func (r *cliReader) loop(loop *syntax.WhileClause, rest []*syntax.Stmt) {
	if loop.Until || len(loop.Cond) != 1 || len(loop.Do) == 0 || r.shifted < r.before {
		return
	}
	clause, ok := loop.Do[0].Cmd.(*syntax.CaseClause)
	if !ok {
		return
	}
	if words := r.words(loop.Cond[0]); len(words) == 3 && words[0] == "getopts" {
		r.getopts(words[1], clause, rest)
		return
	}
	test := r.source(loop.Cond[0])
	readsAll := strings.Count(test, "$") == 1 && strings.Contains(test, "$#")
	if number, _ := r.argument(clause.Word); number == r.shifted+1 && readsAll {
		r.optionCase(clause)
	}
}

func (r *cliReader) getopts(letters string, clause *syntax.CaseClause, rest []*syntax.Stmt) {
	refused := slices.ContainsFunc(clause.Items, func(item *syntax.CaseItem) bool {
		return slices.ContainsFunc(r.unquoted(item.Patterns), lang.OneOf("?", "*")) && r.refuses(item.Stmts, false)
	})
	// getopts stops at the first positional, and what follows that may be for another program.
	passesOn := slices.ContainsFunc(rest, func(stmt *syntax.Stmt) bool {
		return strings.Contains(r.source(stmt), "$@") || strings.Contains(r.source(stmt), "$*")
	})
	if !refused || passesOn || strings.ContainsAny(letters, "-$") || r.shifted != r.before {
		return
	}
	r.cli.ByPosition = false
	r.cli.AllOptions = true
	for i, letter := range letters {
		option := lang.Parameter{Names: []string{"-" + string(letter)}, Greedy: true}
		if strings.HasPrefix(letters[i+1:], ":") {
			option.Min = 1
			option.Max = 1
		}
		if letter != ':' {
			r.cli.Options = append(r.cli.Options, option)
		}
	}
}

// optionCase reads the case in a loop that shifts its way through the command line.
func (r *cliReader) optionCase(clause *syntax.CaseClause) {
	cli := lang.CLI{Names: r.cli.Names}
	takesWords := r.shifted > r.before
	for _, item := range clause.Items {
		patterns := r.unquoted(item.Patterns)
		if slices.ContainsFunc(patterns, lang.OneOf("*", "-*", "--*", "-?*")) {
			if !r.refuses(item.Stmts, false) {
				return
			}
			cli.AllOptions = true
			cli.AnyShort = slices.Equal(patterns, []string{"--*"})
			cli.AllPositionals = slices.Contains(patterns, "*") && !takesWords
			break
		}
		if slices.Equal(patterns, []string{"--"}) {
			takesWords = true
			continue
		}
		option, ok := r.option(patterns, item)
		if !ok {
			return
		}
		takesWords = takesWords || len(option.Names) < len(patterns)
		if len(option.Names) > 0 {
			cli.Options = append(cli.Options, option)
		}
	}
	// A word that ends the loop leaves the options after it to other code.
	if !slices.ContainsFunc(clause.Items, r.leavesLoop) {
		*r.cli = cli
	}
}

func (r *cliReader) leavesLoop(item *syntax.CaseItem) bool {
	leaves := contains(item, func(node syntax.Node) bool {
		word, ok := node.(*syntax.Lit)
		return ok && (word.Value == "break" || word.Value == "exec" || word.Value == "@")
	})
	return leaves && !slices.Equal(r.unquoted(item.Patterns), []string{"--"})
}

// option reads one arm of the case. It reports false if the arm matches words that cannot be listed.
func (r *cliReader) option(patterns []string, item *syntax.CaseItem) (lang.Parameter, bool) {
	option := lang.Parameter{Greedy: true, Ends: r.exitStatus(item.Stmts, 0) != ""}
	for _, pattern := range patterns {
		name, joined := strings.CutSuffix(pattern, "=*")
		if isPattern(name) {
			return option, false
		}
		if joined {
			option.Max = lang.Unbounded
		}
		if strings.HasPrefix(name, "-") {
			option.Names = append(option.Names, name)
		}
	}
	var body strings.Builder
	for _, stmt := range item.Stmts {
		body.WriteString(r.source(stmt) + "\n")
	}
	shiftsTwo := slices.ContainsFunc(item.Stmts, func(stmt *syntax.Stmt) bool {
		return slices.Equal(r.words(stmt), []string{"shift", "2"})
	})
	shifts := strings.Count(body.String(), "shift")
	switch {
	case shiftsTwo && shifts == 1 && option.Max == 0:
		option.Max = 1
		if strings.Contains(body.String(), "$2") {
			option.Min = 1
		}
	case shifts > 1 || strings.ContainsAny(body.String(), "$23456789"):
		option.Max = lang.Unbounded
	}
	return option, true
}
