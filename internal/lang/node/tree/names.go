package tree

import (
	"slices"

	"github.com/ije/esbuild-internal/ast"
	js "github.com/ije/esbuild-internal/js_ast"
)

// Variable is what a file does with one name, in one scope.
type Variable struct {
	Name string
	// Global is set if the file does not declare it.
	Global bool
	// Assignments counts the places that give it a value. To be a parameter is one.
	Assignments int
	// Changes has the method of each call that changes its contents, and "" for an assignment to a member.
	Changes []string

	value js.Expr
}

// names has a file's variables, by esbuild's index of their symbols.
type names struct{ variables []Variable }

var changingMethods = []string{"push", "pop", "shift", "unshift", "splice", "sort", "reverse", "add", "set", "delete"}

// Changes reports whether a method changes the list or the set that it is called on.
func Changes(method string) bool { return slices.Contains(changingMethods, method) }

func (f *File) variable(ref ast.Ref) *Variable {
	for f.ast.Symbols[ref.InnerIndex].Link != ast.InvalidRef { // as for a var that is declared twice
		ref = f.ast.Symbols[ref.InnerIndex].Link
	}
	return &f.variables[ref.InnerIndex]
}

// Variable returns the one that an expression is the name of, or nil.
func (f *File) Variable(e js.Expr) *Variable {
	switch d := e.Data.(type) {
	case *js.EIdentifier:
		return f.variable(d.Ref)
	case *js.EImportIdentifier:
		return f.variable(d.Ref)
	}
	return nil
}

// Declared returns the variable of a declaration or a parameter, or nil for a pattern.
func (f *File) Declared(b js.Binding) *Variable {
	if name, ok := b.Data.(*js.BIdentifier); ok {
		return f.variable(name.Ref)
	}
	return nil
}

// Name returns the name that a declaration gives a function, or "".
func (f *File) Name(function js.Fn) string {
	if function.Name == nil {
		return ""
	}
	return f.variable(function.Name.Ref).Name
}

// Value returns the one expression that the variable is given. Its Data is nil if there is no telling.
func (v *Variable) Value() js.Expr {
	if v == nil || v.Assignments != 1 {
		return js.Expr{}
	}
	return v.value
}

func (v *Variable) assign(value js.Expr) {
	v.Assignments++
	v.value = value
}

func (f *File) index() {
	f.variables = make([]Variable, len(f.ast.Symbols))
	for i, symbol := range f.ast.Symbols {
		f.variables[i] = Variable{Name: symbol.OriginalName, Global: symbol.Kind == ast.SymbolUnbound}
	}
	Block(f.Statements).Inspect(func(n Node) bool {
		f.indexNode(n)
		return true
	})
}

func (f *File) indexNode(n Node) {
	function, _ := n.Function()
	for _, parameter := range function.Parameters {
		f.bind(parameter.Binding, js.Expr{})
	}
	switch d := n.Data.(type) {
	case *js.SImport:
		f.bindImport(d)
	case *js.SFunction:
		if d.Fn.Name != nil {
			f.variable(d.Fn.Name.Ref).assign(js.Expr{Data: &js.EFunction{Fn: d.Fn}, Loc: n.Loc})
		}
	case *js.SLocal:
		for _, declaration := range d.Decls {
			if declaration.ValueOrNil.Data != nil {
				f.bind(declaration.Binding, declaration.ValueOrNil)
			}
		}
	case *js.SForOf:
		f.bindItem(d.Init)
	case *js.SForIn:
		f.bindItem(d.Init)
	case *js.EUnary:
		if d.Op.UnaryAssignTarget() != js.AssignTargetNone {
			f.assign(d.Value, js.Expr{})
		}
	case *js.EBinary:
		if d.Op == js.BinOpAssign {
			f.assign(d.Left, d.Right)
		} else if d.Op.BinaryAssignTarget() != js.AssignTargetNone {
			f.assign(d.Left, js.Expr{})
		}
	case *js.ECall:
		owner, method := Member(d.Target)
		if Changes(method) {
			f.change(owner, method)
		} else if method == "assign" && len(d.Args) > 0 { // Object.assign
			f.change(d.Args[0], "")
		}
	}
}

func (f *File) change(e js.Expr, method string) {
	if v := f.Variable(e); v != nil {
		v.Changes = append(v.Changes, method)
	}
}

func (f *File) assign(target, value js.Expr) {
	if v := f.Variable(target); v != nil {
		v.assign(value)
	}
	switch d := target.Data.(type) {
	case *js.EDot:
		f.change(d.Target, "")
	case *js.EIndex:
		f.change(d.Target, "")
	case *js.ESpread:
		f.assign(d.Value, js.Expr{})
	case *js.EArray:
		for _, item := range d.Items {
			f.assign(item, js.Expr{})
		}
	case *js.EObject:
		for _, p := range d.Properties {
			key, _ := Literal(p.Key)
			f.assign(p.ValueOrNil, dot(value, key))
		}
	}
}

func (f *File) bindItem(init js.Stmt) {
	switch d := init.Data.(type) {
	case *js.SLocal:
		f.bind(d.Decls[0].Binding, js.Expr{})
	case *js.SExpr:
		f.assign(d.Value, js.Expr{})
	}
}

// bind spells a pattern out: after "[a, ...b] = c", a is c[0] and b is c.slice(1).
func (f *File) bind(b js.Binding, value js.Expr) {
	switch d := b.Data.(type) {
	case *js.BIdentifier:
		f.variable(d.Ref).assign(value)
	case *js.BObject:
		for _, p := range d.Properties {
			key, _ := Literal(p.Key)
			f.bind(p.Value, dot(value, key))
		}
	case *js.BArray:
		for i, item := range d.Items {
			index := js.Expr{Data: &js.ENumber{Value: float64(i)}}
			part := js.Expr{Data: &js.EIndex{Target: value, Index: index}}
			if d.HasSpread && i == len(d.Items)-1 {
				part.Data = &js.ECall{Target: dot(value, "slice"), Args: []js.Expr{index}}
			}
			f.bind(item.Binding, part)
		}
	}
}

// bindImport takes an import for a call of require.
func (f *File) bindImport(s *js.SImport) {
	module := js.Expr{Data: &js.ERequireString{ImportRecordIndex: s.ImportRecordIndex}}
	if s.DefaultName != nil {
		f.variable(s.DefaultName.Ref).assign(module)
	}
	if s.StarNameLoc != nil {
		f.variable(s.NamespaceRef).assign(module)
	}
	if s.Items != nil {
		for _, item := range *s.Items {
			f.variable(item.Name.Ref).assign(dot(module, item.Alias))
		}
	}
}

func dot(owner js.Expr, name string) js.Expr {
	if owner.Data == nil || name == "" {
		return js.Expr{}
	}
	return js.Expr{Data: &js.EDot{Target: owner, Name: name}}
}
