package tree

import (
	js "github.com/ije/esbuild-internal/js_ast"
	"github.com/ije/esbuild-internal/logger"
)

// Node is a statement or an expression. Data is one of esbuild's S or E types, or nil for one that is left out.
type Node struct {
	Data any
	Loc  logger.Loc
}

// Expr returns an expression as a Node.
func Expr(e js.Expr) Node { return Node{Data: e.Data, Loc: e.Loc} }

// Stmt returns a statement as a Node.
func Stmt(s js.Stmt) Node { return Node{Data: s.Data, Loc: s.Loc} }

// Block returns some statements as one Node.
func Block(statements []js.Stmt) Node { return Node{Data: &js.SBlock{Stmts: statements}} }

// Expr returns the expression that a node is. Its Data is nil for a statement.
func (n Node) Expr() js.Expr {
	data, _ := n.Data.(js.E)
	return js.Expr{Data: data, Loc: n.Loc}
}

// Function is a function in any of its forms.
type Function struct {
	Parameters []js.Arg
	Body       []js.Stmt
}

// Function returns the function that a node is.
func (n Node) Function() (Function, bool) {
	switch d := n.Data.(type) {
	case *js.SFunction:
		return Function{d.Fn.Args, d.Fn.Body.Block.Stmts}, true
	case *js.EFunction:
		return Function{d.Fn.Args, d.Fn.Body.Block.Stmts}, true
	case *js.EArrow:
		return Function{d.Args, d.Body.Block.Stmts}, true
	}
	return Function{}, false
}

// IsFunction reports whether a node is a function.
func (n Node) IsFunction() bool {
	_, ok := n.Function()
	return ok
}

// Inspect visits a node and, wherever visit returns true, what is in it.
func (n Node) Inspect(visit func(Node) bool) {
	var each func(Node)
	each = func(n Node) {
		if visit(n) {
			n.Children(each)
		}
	}
	each(n)
}

// maxSearch bounds Contains, which is asked of nodes that lie within one another.
const maxSearch = 500

// Contains reports whether a test holds of a node, or of one near the start of what is in it.
func (n Node) Contains(test func(Node) bool) bool {
	found := false
	seen := 0
	n.Inspect(func(n Node) bool {
		seen++
		found = found || seen <= maxSearch && test(n)
		return !found && seen < maxSearch
	})
	return found
}

// Children visits what is directly in a node, in the order of the text.
func (n Node) Children(visit func(Node)) {
	v := visitor(visit)
	if function, ok := n.Function(); ok {
		for _, parameter := range function.Parameters {
			v.binding(parameter.Binding)
			v.exprs(parameter.DefaultOrNil)
		}
		v.stmts(function.Body...)
	} else if e, ok := n.Data.(js.E); ok {
		v.inExpression(e)
	} else if s, ok := n.Data.(js.S); ok {
		v.inStatement(s)
	}
}

type visitor func(Node)

func (v visitor) exprs(all ...js.Expr) {
	for _, e := range all {
		if e.Data != nil {
			v(Expr(e))
		}
	}
}

func (v visitor) stmts(all ...js.Stmt) {
	for _, s := range all {
		if s.Data != nil {
			v(Stmt(s))
		}
	}
}

func (v visitor) binding(b js.Binding) {
	switch d := b.Data.(type) {
	case *js.BArray:
		for _, item := range d.Items {
			v.binding(item.Binding)
			v.exprs(item.DefaultValueOrNil)
		}
	case *js.BObject:
		for _, p := range d.Properties {
			v.binding(p.Value)
			v.exprs(p.DefaultValueOrNil)
		}
	}
}

func (v visitor) properties(all []js.Property) {
	for _, p := range all {
		if p.ClassStaticBlock != nil {
			v.stmts(p.ClassStaticBlock.Block.Stmts...)
		}
		v.exprs(p.Key, p.ValueOrNil, p.InitializerOrNil)
	}
}

func (v visitor) inExpression(e js.E) {
	switch d := e.(type) {
	case *js.EArray:
		v.exprs(d.Items...)
	case *js.EUnary:
		v.exprs(d.Value)
	case *js.EBinary:
		v.exprs(d.Left, d.Right)
	case *js.ENew:
		v.exprs(d.Target)
		v.exprs(d.Args...)
	case *js.ECall:
		v.exprs(d.Target)
		v.exprs(d.Args...)
	case *js.EDot:
		v.exprs(d.Target)
	case *js.EIndex:
		v.exprs(d.Target, d.Index)
	case *js.EClass:
		v.exprs(d.Class.ExtendsOrNil)
		v.properties(d.Class.Properties)
	case *js.EJSXElement:
		v.properties(d.Properties)
		v.exprs(d.NullableChildren...)
	case *js.EObject:
		v.properties(d.Properties)
	case *js.ESpread:
		v.exprs(d.Value)
	case *js.ETemplate:
		v.exprs(d.TagOrNil)
		for _, part := range d.Parts {
			v.exprs(part.Value)
		}
	case *js.EInlinedEnum:
		v.exprs(d.Value)
	case *js.EAnnotation:
		v.exprs(d.Value)
	case *js.EAwait:
		v.exprs(d.Value)
	case *js.EYield:
		v.exprs(d.ValueOrNil)
	case *js.EIf:
		v.exprs(d.Test, d.Yes, d.No)
	case *js.EImportCall:
		v.exprs(d.Expr)
	}
}

func (v visitor) inStatement(s js.S) {
	switch d := s.(type) {
	case *js.SBlock:
		v.stmts(d.Stmts...)
	case *js.SExportDefault:
		v.stmts(d.Value)
	case *js.SExpr:
		v.exprs(d.Value)
	case *js.SClass:
		v.exprs(d.Class.ExtendsOrNil)
		v.properties(d.Class.Properties)
	case *js.SLabel:
		v.stmts(d.Stmt)
	case *js.SIf:
		v.exprs(d.Test)
		v.stmts(d.Yes, d.NoOrNil)
	case *js.SFor:
		v.stmts(d.InitOrNil)
		v.exprs(d.TestOrNil, d.UpdateOrNil)
		v.stmts(d.Body)
	case *js.SForIn:
		v.stmts(d.Init)
		v.exprs(d.Value)
		v.stmts(d.Body)
	case *js.SForOf:
		v.stmts(d.Init)
		v.exprs(d.Value)
		v.stmts(d.Body)
	case *js.SDoWhile:
		v.stmts(d.Body)
		v.exprs(d.Test)
	case *js.SWhile:
		v.exprs(d.Test)
		v.stmts(d.Body)
	case *js.SWith:
		v.exprs(d.Value)
		v.stmts(d.Body)
	case *js.STry:
		v.stmts(d.Block.Stmts...)
		if d.Catch != nil {
			v.stmts(d.Catch.Block.Stmts...)
		}
		if d.Finally != nil {
			v.stmts(d.Finally.Block.Stmts...)
		}
	case *js.SSwitch:
		v.exprs(d.Test)
		for _, c := range d.Cases {
			v.exprs(c.ValueOrNil)
			v.stmts(c.Body...)
		}
	case *js.SReturn:
		v.exprs(d.ValueOrNil)
	case *js.SThrow:
		v.exprs(d.Value)
	case *js.SLocal:
		for _, declaration := range d.Decls {
			v.binding(declaration.Binding)
			v.exprs(declaration.ValueOrNil)
		}
	}
}
