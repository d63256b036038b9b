package argv

import (
	"strings"

	js "github.com/ije/esbuild-internal/js_ast"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/node/tree"
)

// loop reads a loop that looks at one argument after another.
type loop struct {
	*program
	// item is the variable of a for-of loop, and counter that of a loop over the indexes.
	item, counter *tree.Variable
	// index is that of the level, which the loop's list must not start after.
	index int
	// stepsByHand is set if the branches move the counter past the option itself too.
	stepsByHand bool
	cli         lang.CLI
}

// readLoop returns the options of a loop that refuses all others, or nil.
func (l *level) readLoop(s js.Stmt) *lang.CLI {
	o := loop{program: l.program, index: l.index}
	var body js.Stmt
	switch d := s.Data.(type) {
	case *js.SForOf:
		local, isLocal := d.Init.Data.(*js.SLocal)
		if !isLocal || !o.isList(d.Value) {
			return nil
		}
		o.item = l.Declared(local.Decls[0].Binding)
		body = d.Body
	case *js.SFor:
		o.counter = l.counterOf(d.TestOrNil)
		o.stepsByHand = o.counter != nil && d.UpdateOrNil.Data == nil
		body = d.Body
	case *js.SWhile:
		o.counter = l.counterOf(d.Test)
		o.stepsByHand = o.counter != nil
		body = d.Body
	}
	if !o.read([]js.Stmt{body}) || len(o.cli.Options) == 0 {
		return nil
	}
	o.cli.AllOptions = true
	return &o.cli
}

func (p *program) counterOf(test js.Expr) *tree.Variable {
	if less, ok := test.Data.(*js.EBinary); ok && less.Op == js.BinOpLt {
		return p.Variable(less.Left)
	}
	return nil
}

func (o *loop) isList(e js.Expr) bool {
	start, ok := o.list(e)
	return ok && start <= o.index
}

// isCurrent reports whether an expression is the argument that the loop is at.
func (o *loop) isCurrent(e js.Expr) bool {
	e = o.Resolve(e)
	if v := o.Variable(e); v != nil {
		return v == o.item && v.Assignments == 1
	}
	if item, ok := e.Data.(*js.EIndex); ok {
		return o.counter != nil && o.Variable(item.Index) == o.counter && o.isList(item.Target)
	}
	start, places := o.shifted(e)
	return places > 0 && start <= o.index
}

// read takes in the options that statements know, and reports whether they refuse any other.
func (o *loop) read(statements []js.Stmt) bool {
	for i, s := range statements {
		if o.rejects(statements[i:]) {
			return true
		}
		switch d := s.Data.(type) {
		case *js.SBlock:
			return i == len(statements)-1 && o.read(d.Stmts)
		case *js.SLocal:
		case *js.SSwitch:
			arms, otherwise, ok := o.cases(d)
			for _, a := range arms {
				o.add(a.names, a.body)
			}
			return ok && o.isCurrent(d.Test) && o.read(otherwise)
		case *js.SIf:
			return o.readIf(d, statements[i+1:])
		default:
			return false
		}
	}
	return false
}

// rejects is refuses, but a warning after which the loop goes on is none.
func (o *loop) rejects(statements []js.Stmt) bool {
	remark := o.Remark(statements)
	return remark.OnlyTalks && remark.AlwaysFails
}

func (o *loop) readIf(s *js.SIf, rest []js.Stmt) bool {
	yes := []js.Stmt{s.Yes}
	if o.isDashTest(s.Test) {
		return o.read(yes)
	}
	positive, isNegated := negated(s.Test)
	isForOthers := isNegated && (o.isDashTest(positive) || o.isCurrent(positive))
	if !isForOthers && !o.addTested(s.Test, yes) {
		return false
	}
	if s.NoOrNil.Data != nil {
		return o.read([]js.Stmt{s.NoOrNil})
	}
	return o.read(rest)
}

// prefix returns the text in argument.startsWith(text), or "".
func (o *loop) prefix(test js.Expr) string {
	owner, method, arguments := tree.Method(test)
	if method != "startsWith" || !o.isCurrent(owner) {
		return ""
	}
	text, _ := o.String(tree.At(arguments, 0))
	return text
}

func (o *loop) isDashTest(test js.Expr) bool {
	prefix := o.prefix(test)
	return prefix == "-" || prefix == "--"
}

// addTested adds the options that a test holds for, and reports whether it holds for no others.
func (o *loop) addTested(test js.Expr, body []js.Stmt) bool {
	for _, alternative := range operands(test, js.BinOpLogicalOr) {
		// Any further condition, such as that a value follows, only narrows it.
		first := operands(alternative, js.BinOpLogicalAnd)[0]
		if name, isJoined := strings.CutSuffix(o.prefix(first), "="); isJoined {
			o.addOption(lang.Parameter{Names: []string{name}, Max: 1})
		} else if names, ok := o.oneOf(first, o.isCurrent); ok {
			o.add(names, body)
		} else {
			return false
		}
	}
	return true
}

func (o *loop) add(names []string, body []js.Stmt) {
	for _, name := range names {
		if !isFlag(name) || name == "--" {
			continue
		}
		option := lang.Parameter{Names: []string{name}, Greedy: true}
		option.Min, option.Max = o.takes(body)
		option.Ends = onlyInforms(name)
		o.addOption(option)
	}
}

// addOption widens an option that is known already.
func (o *loop) addOption(option lang.Parameter) {
	known := o.cli.Option(option.Names[0])
	if known == nil {
		o.cli.Options = append(o.cli.Options, option)
		return
	}
	known.Min = max(known.Min, option.Min)
	known.Greedy = true
	if known.Max != lang.Unbounded && (option.Max == lang.Unbounded || option.Max > known.Max) {
		known.Max = option.Max
	}
}

// takes returns how many further arguments the code for an option moves past.
func (o *loop) takes(body []js.Stmt) (least, most int) {
	sure := !o.stepsByHand
	tree.Block(body).Inspect(func(n tree.Node) bool {
		switch d := n.Data.(type) {
		case *js.SIf, *js.EIf, *js.SWhile, *js.SFor:
			sure = sure && !n.Contains(o.advances)
		case *js.ECall:
			function, isOwn := o.Function(d.Target)
			if isOwn && tree.Block(function.Body).Contains(o.advances) {
				least++
			}
		case *js.EBinary:
			step, _ := count(d.Right)
			sure = sure && (!o.advances(n) || d.Op == js.BinOpAddAssign && step == 1)
		}
		if o.advances(n) {
			least++
		}
		return true
	})
	if !sure || least > 1 {
		return 0, lang.Unbounded
	}
	return least, least
}

func (o *loop) advances(n tree.Node) bool {
	switch d := n.Data.(type) {
	case *js.EUnary:
		return d.Op.UnaryAssignTarget() != js.AssignTargetNone && o.isCounter(d.Value)
	case *js.EBinary:
		return d.Op.BinaryAssignTarget() != js.AssignTargetNone && o.isCounter(d.Left)
	}
	_, method, _ := tree.Method(n.Expr())
	return method == "shift"
}

func (o *loop) isCounter(e js.Expr) bool { return o.counter != nil && o.Variable(e) == o.counter }
