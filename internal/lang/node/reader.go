package node

import (
	"strings"

	js "github.com/ije/esbuild-internal/js_ast"
	"github.com/ije/esbuild-internal/logger"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/node/tree"
	"skill-publish-verify/internal/lang/runs"
)

// reader goes through the tree of one script.
type reader struct {
	*tree.File
	imports   []placedImport
	variables []lang.Variable
	programs  runs.Recorder
	// values has what is known of each variable that was asked about, and of each function's first parameter.
	values map[*tree.Variable]value
	// sureCalls has the functions that each one is sure to call. The top level is nil.
	sureCalls map[*js.Stmt][]sureCall
}

// place is what surrounds a node.
type place struct {
	runs.Context
	// function is the first statement of the innermost function, or nil at the top level.
	function *js.Stmt
	// conditional is set under a condition within that function.
	conditional bool
	// asScript is set under the test of whether the file is run as a script, which is no condition.
	asScript bool
	guard    guard
	// following are the node's statement, and those after it in its block.
	following []js.Stmt
}

func read(file *tree.File) *lang.Source {
	r := reader{File: file, values: map[*tree.Variable]value{}, sureCalls: map[*js.Stmt][]sureCall{}}
	r.walkBlock(file.Statements, place{})
	return &lang.Source{Imports: r.settledImports(), Variables: r.variables, Programs: r.programs.Programs()}
}

func (r *reader) walkBlock(statements []js.Stmt, at place) {
	for i, s := range statements {
		at.following = statements[i:]
		r.walk(tree.Stmt(s), at)
		at.conditional = at.conditional || mayReturn(s)
	}
}

// mayReturn reports whether a statement may keep those after it from running.
func mayReturn(s js.Stmt) bool {
	found := false
	switch s.Data.(type) {
	case *js.SIf, *js.SSwitch, *js.STry:
		tree.Stmt(s).Inspect(func(n tree.Node) bool {
			_, returns := n.Data.(*js.SReturn)
			found = found || returns
			return !found && n.Expr().Data == nil && !n.IsFunction()
		})
	}
	return found
}

func (r *reader) walk(n tree.Node, at place) {
	r.readImport(n, at)
	switch d := n.Data.(type) {
	case nil:
	case *js.SBlock:
		r.walkBlock(d.Stmts, at)
	case *js.SFunction:
		r.walkNamed(r.Name(d.Fn), n, at)
	case *js.EFunction:
		r.walkNamed(r.Name(d.Fn), n, at)
	case *js.EArrow:
		r.walkNamed("", n, at)
	case *js.SLocal:
		r.walkDeclarations(d, at)
	case *js.EObject:
		r.walkProperties(d.Properties, at)
	case *js.SClass:
		r.walkClass(d.Class, at)
	case *js.EClass:
		r.walkClass(d.Class, at)
	case *js.STry:
		r.walkTry(d, at)
	case *js.SIf:
		r.walk(tree.Expr(d.Test), at)
		branch := r.under(n.Loc, d.Yes.Loc, at)
		if r.IsMainGuard(d.Test) {
			at.asScript = true
		} else {
			at = branch
		}
		r.walk(tree.Stmt(d.Yes), at)
		r.walk(tree.Stmt(d.NoOrNil), branch)
	case *js.EIf:
		r.walk(tree.Expr(d.Test), at)
		at = r.under(n.Loc, d.Yes.Loc, at)
		r.walk(tree.Expr(d.Yes), at)
		r.walk(tree.Expr(d.No), at)
	case *js.SSwitch:
		r.walk(tree.Expr(d.Test), at)
		at = r.under(n.Loc, d.BodyLoc, at)
		for _, c := range d.Cases {
			r.walk(tree.Expr(c.ValueOrNil), at)
			r.walkBlock(c.Body, at)
		}
	case *js.SFor, *js.SForIn, *js.SForOf, *js.SWhile:
		at.conditional = true
		r.walkChildren(n, at)
	case *js.EBinary:
		r.walkBinary(d, at)
	case *js.ECall:
		r.walkCall(n, d, at)
	case *js.ENew:
		r.readNames(d.Args)
		r.walkChildren(n, at)
	case *js.EArray:
		r.readNames(d.Items)
		r.walkChildren(n, at)
	case *js.EDot, *js.EIndex:
		owner, name := tree.Member(n.Expr())
		r.readVariable(owner, name, n.Loc, false)
		r.walkChildren(n, at)
	default:
		r.walkChildren(n, at)
	}
}

func (r *reader) walkChildren(n tree.Node, at place) {
	n.Children(func(child tree.Node) { r.walk(child, at) })
}

// under returns the place of what depends on the condition between two points of the text.
func (r *reader) under(from, to logger.Loc, at place) place {
	at.conditional = true
	at.Alternative = at.Alternative || runs.ChoosesBySystem(r.Before(from, to))
	return at
}

// walkNamed walks what is given a name. A function with none is a callback, which runs as a part of what it is in.
func (r *reader) walkNamed(name string, n tree.Node, at place) {
	function, ok := n.Function()
	if !ok {
		r.walk(n, at)
		return
	}
	if len(function.Body) == 0 {
		return
	}
	at.function = &function.Body[0]
	at.conditional = true
	if name != "" {
		at.Context = runs.Context{Function: name}
		at.guard = unguarded
	}
	for i, parameter := range function.Parameters {
		if v := r.Declared(parameter.Binding); v != nil && i == 0 && name != "" && v.Assignments == 1 {
			r.values[v] = stringValue(runs.Parameter)
		}
		r.walkDefaults(parameter.Binding, at)
		r.walk(tree.Expr(parameter.DefaultOrNil), at)
	}
	at.conditional = false
	r.walkBlock(function.Body, at)
}

func (r *reader) walkDefaults(pattern js.Binding, at place) {
	at.conditional = true
	r.walkChildren(tree.Node{Data: &js.SLocal{Decls: []js.Decl{{Binding: pattern}}}}, at)
}

func (r *reader) walkDeclarations(local *js.SLocal, at place) {
	for _, d := range local.Decls {
		if v := r.Declared(d.Binding); v != nil {
			r.walkNamed(v.Name, tree.Expr(d.ValueOrNil), at)
			continue
		}
		if pattern, ok := d.Binding.Data.(*js.BObject); ok {
			for _, p := range pattern.Properties {
				name, _ := tree.Literal(p.Key)
				r.readVariable(d.ValueOrNil, name, p.Key.Loc, false)
			}
		}
		r.walkDefaults(d.Binding, at)
		r.walk(tree.Expr(d.ValueOrNil), at)
	}
}

func (r *reader) walkClass(class js.Class, at place) {
	r.walk(tree.Expr(class.ExtendsOrNil), at)
	at.conditional = true
	r.walkProperties(class.Properties, at)
}

func (r *reader) walkProperties(properties []js.Property, at place) {
	for _, p := range properties {
		name, _ := tree.Literal(p.Key)
		if name == "constructor" { // which is called without being named
			name = ""
		}
		if p.ClassStaticBlock != nil {
			r.walkBlock(p.ClassStaticBlock.Block.Stmts, at)
		}
		r.readNames([]js.Expr{p.ValueOrNil})
		r.walk(tree.Expr(p.Key), at)
		r.walkNamed(name, tree.Expr(p.ValueOrNil), at)
		r.walkNamed(name, tree.Expr(p.InitializerOrNil), at)
	}
}

func (r *reader) walkTry(try *js.STry, at place) {
	if try.Catch == nil {
		r.walkBlock(try.Block.Stmts, at)
	} else {
		r.walkBlock(try.Block.Stmts, r.handledBy(try.Catch.Block.Stmts, at))
		r.walkBlock(try.Catch.Block.Stmts, at.asFallback())
	}
	if try.Finally != nil {
		r.walkBlock(try.Finally.Block.Stmts, at)
	}
}

func (p place) asFallback() place {
	p.conditional = true
	p.Alternative = true
	return p
}

func (r *reader) walkBinary(e *js.EBinary, at place) {
	if owner, name := tree.Member(e.Left); name != "" && e.Op.BinaryAssignTarget() != js.AssignTargetNone {
		r.readVariable(owner, name, e.Left.Loc, true)
		r.walk(tree.Expr(owner), at)
	} else {
		r.walk(tree.Expr(e.Left), at)
	}
	name := ""
	switch {
	case e.Op == js.BinOpAssign:
		name = r.LastName(e.Left)
	case e.Op == js.BinOpLogicalAnd:
		at = r.under(e.Left.Loc, e.Right.Loc, at)
	case e.Op.IsShortCircuit():
		at = at.asFallback()
	}
	r.walkNamed(name, tree.Expr(e.Right), at)
}

// readVariable reads process.env.NAME, and its like in Bun and Deno.
func (r *reader) readVariable(owner js.Expr, name string, at logger.Loc, set bool) {
	if name == "" || name != strings.ToUpper(name) {
		return
	}
	if path := r.Path(owner); path != "process.env" && path != "Bun.env" && path != "Deno.env" {
		return
	}
	r.variables = append(r.variables, lang.Variable{Name: name, Line: r.Line(at), Set: set})
	if set && name == "PATH" {
		r.programs.ChangePath()
	}
}
