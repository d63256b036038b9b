package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Without takes words out of the commands that argv runs, looking into an
// inline script. drop returns the indexes to take out of a command's Args; with
// index 0 the whole command goes, and counts as having succeeded. The result is
// nil if nothing is left to run.
func Without(argv []string, drop func(Command) []int) []string {
	at := InlineScript(argv)
	if at == 0 {
		dropped := drop(Command{Args: argv})
		if slices.Contains(dropped, 0) {
			return nil
		}
		return except(argv, dropped)
	}
	file, err := parse(argv[at])
	if err != nil {
		return argv
	}
	r := rewriter{drop: drop}
	eachCommand(argv[at], file, r.rewrite)
	var script strings.Builder
	switch {
	case r.changed && !r.anyLeft:
		return nil
	case !r.changed || syntax.NewPrinter().Print(&script, file) != nil:
		return argv
	}
	return slices.Concat(argv[:at], []string{strings.TrimSpace(script.String())}, argv[at+1:])
}

// rewriter takes words out of the commands of one script.
type rewriter struct {
	drop    func(Command) []int
	changed bool
	anyLeft bool
}

func (r *rewriter) rewrite(c Command, stmt *syntax.Stmt, call *syntax.CallExpr) {
	dropped := r.drop(c)
	r.changed = r.changed || len(dropped) > 0
	if slices.Contains(dropped, 0) {
		call.Args = words("true")
		call.Assigns = nil
		stmt.Redirs = nil
		return
	}
	r.anyLeft = true
	call.Args = except(call.Args, dropped)
	if InlineScript(c.Args) == 0 {
		return
	}
	inner := Without(c.Args, r.drop)
	if inner == nil {
		inner = []string{"true"}
	}
	if !slices.Equal(inner, c.Args) {
		r.changed = true
		call.Args = words(inner...)
	}
}

func words(args ...string) (list []*syntax.Word) {
	for _, arg := range args {
		list = append(list, &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: Quote(arg)}}})
	}
	return list
}

func except[T any](items []T, indexes []int) []T {
	var kept []T
	for i, item := range items {
		if !slices.Contains(indexes, i) {
			kept = append(kept, item)
		}
	}
	return kept
}
