package argv

import (
	"maps"
	"slices"
	"strings"

	js "github.com/ije/esbuild-internal/js_ast"

	"skill-publish-verify/internal/lang/node/tree"
)

// operands returns the parts of an expression that an operator joins.
func operands(e js.Expr, op js.OpCode) []js.Expr {
	if both, ok := e.Data.(*js.EBinary); ok && both.Op == op {
		return append(operands(both.Left, op), operands(both.Right, op)...)
	}
	return []js.Expr{e}
}

func negated(e js.Expr) (js.Expr, bool) {
	switch d := e.Data.(type) {
	case *js.EUnary:
		return d.Value, d.Op == js.UnOpNot
	case *js.EBinary:
		equal := js.Expr{Data: &js.EBinary{Op: js.BinOpStrictEq, Left: d.Left, Right: d.Right}}
		return equal, d.Op == js.BinOpStrictNe || d.Op == js.BinOpLooseNe
	}
	return js.Expr{}, false
}

// oneOf returns the texts for which a single test of a subject holds.
func (p *program) oneOf(test js.Expr, isSubject func(js.Expr) bool) ([]string, bool) {
	test = p.Resolve(test)
	if e, ok := test.Data.(*js.EBinary); ok {
		switch {
		case e.Op == js.BinOpIn && isSubject(e.Left):
			return p.keys(e.Right)
		case e.Op != js.BinOpStrictEq && e.Op != js.BinOpLooseEq:
		case isSubject(e.Left):
			return p.text(e.Right)
		case isSubject(e.Right):
			return p.text(e.Left)
		}
	}
	if item, ok := test.Data.(*js.EIndex); ok && isSubject(item.Index) {
		return p.keys(item.Target)
	}
	owner, method, arguments := tree.Method(test)
	if len(arguments) != 1 || !isSubject(arguments[0]) {
		return nil, false
	}
	if set, ok := p.Resolve(owner).Data.(*js.ENew); ok && method == "has" && p.Path(set.Target) == "Set" {
		return p.Strings(tree.At(set.Args, 0))
	}
	texts, ok := p.Strings(owner)
	return texts, ok && method == "includes"
}

func (p *program) text(e js.Expr) ([]string, bool) {
	if _, isUndefined := e.Data.(*js.EUndefined); isUndefined || p.Path(e) == "undefined" {
		return []string{""}, true
	}
	text, ok := p.String(e)
	return []string{text}, ok
}

func (p *program) keys(table js.Expr) ([]string, bool) {
	fields, ok := p.Fields(table)
	return slices.Sorted(maps.Keys(fields)), ok
}

// spellings returns the words for which a test may hold, "" for none at all. exact is set if it holds for each.
func (l *level) spellings(test js.Expr) (names []string, exact, ok bool) {
	exact = true
	for _, alternative := range operands(l.Resolve(test), js.BinOpLogicalOr) {
		conditions := operands(alternative, js.BinOpLogicalAnd)
		exact = exact && len(conditions) == 1
		before := len(names)
		for _, condition := range conditions {
			names = append(names, l.spellingsOf(condition)...)
		}
		if len(names) == before {
			return names, false, false
		}
	}
	return names, exact, true
}

func (l *level) spellingsOf(test js.Expr) []string {
	if names, ok := l.oneOf(test, l.isWord); ok {
		return names
	}
	if subject, ok := negated(test); ok && (l.isWord(subject) || l.isLength(subject)) {
		return []string{""}
	}
	if e, ok := test.Data.(*js.EBinary); ok && e.Op == js.BinOpStrictEq && l.isLength(e.Left) {
		if n, ok := count(e.Right); ok && n == 0 {
			return []string{""}
		}
	}
	// Any other word that is looked for anywhere means that words are not read by their place.
	owner, method, arguments := tree.Method(l.Resolve(test))
	flag, _ := l.String(tree.At(arguments, 0))
	if _, isList := l.list(owner); isList && onlyInforms(flag) && method == "includes" {
		return []string{flag}
	}
	return nil
}

func (l *level) isLength(e js.Expr) bool {
	owner, name := tree.Member(e)
	start, isList := l.list(owner)
	return name == "length" && isList && start == l.index
}

func (l *level) readIf(s *js.SIf) outcome {
	yes := []js.Stmt{s.Yes}
	if l.IsMainGuard(s.Test) {
		return l.read(yes)
	}
	names, exact, understood := l.spellings(s.Test)
	refuses := l.refuses(yes)
	stops := s.NoOrNil.Data != nil || l.ends(s.Yes) || l.Remark(yes).AlwaysFails
	if only, ok := l.allBut(s.Test); ok && refuses && stops {
		l.arms = append(l.arms, arm{names: slices.Concat(names, only)})
		return l.dispatch()
	}
	if !understood && !refuses {
		return l.skip(tree.Node{Data: s})
	}
	branch := arm{names: names}
	if exact && !slices.ContainsFunc(names, isFlag) {
		branch.body = yes
	}
	l.arms = append(l.arms, branch)
	// What follows is for the other words only if this branch does not come to it too.
	l.afterArm = understood && stops
	if s.NoOrNil.Data == nil {
		return passed
	}
	result := l.read([]js.Stmt{s.NoOrNil})
	l.afterArm = l.afterArm && l.ends(s.Yes)
	return result
}

// ends reports whether a branch's last statement leaves the function or the program.
func (p *program) ends(s js.Stmt) bool {
	switch d := s.Data.(type) {
	case *js.SBlock:
		return len(d.Stmts) > 0 && p.ends(d.Stmts[len(d.Stmts)-1])
	case *js.SReturn, *js.SThrow, *js.SContinue:
		return true
	case *js.SExpr:
		_, exits := p.Exit(tree.Expr(d.Value))
		return exits
	}
	return false
}

// allBut returns the only words for which a test may not hold, as in !commands[word].
func (l *level) allBut(test js.Expr) ([]string, bool) {
	for _, alternative := range operands(test, js.BinOpLogicalOr) {
		if names, ok := l.noneOf(alternative); ok {
			return names, true
		}
	}
	return nil, false
}

func (l *level) noneOf(test js.Expr) (names []string, ok bool) {
	for _, condition := range operands(test, js.BinOpLogicalAnd) {
		positive, isNegated := negated(condition)
		more, ok := l.oneOf(positive, l.isWord)
		if !isNegated || !ok {
			return nil, false
		}
		names = append(names, more...)
	}
	return names, slices.ContainsFunc(names, func(name string) bool { return name != "" })
}

// cases returns the arms of a switch, and the statements of its default.
func (p *program) cases(s *js.SSwitch) (arms []arm, otherwise []js.Stmt, ok bool) {
	var names []string
	isDefault := false
	for i, c := range s.Cases {
		text, isText := p.text(c.ValueOrNil)
		if c.ValueOrNil.Data != nil && !isText {
			return nil, nil, false
		}
		isDefault = isDefault || c.ValueOrNil.Data == nil
		if isText {
			names = append(names, text...)
		}
		isLast := i == len(s.Cases)-1
		if len(c.Body) == 0 && !isLast {
			continue
		}
		if isDefault && (isLast || leaves(tree.Stmt(c.Body[len(c.Body)-1])) || p.ends(c.Body[len(c.Body)-1])) {
			otherwise = c.Body
		}
		arms = append(arms, arm{names: names, body: c.Body})
		names = nil
		isDefault = false
	}
	return arms, otherwise, true
}

func (l *level) readSwitch(s *js.SSwitch) outcome {
	arms, otherwise, ok := l.cases(s)
	if !ok {
		return lost
	}
	l.arms = append(l.arms, arms...)
	if l.refuses(otherwise) {
		return l.dispatch()
	}
	return lost
}

func isFlag(word string) bool { return strings.HasPrefix(word, "-") }
