package tree

import (
	"strings"

	"github.com/ije/esbuild-internal/helpers"
	js "github.com/ije/esbuild-internal/js_ast"
)

// maxSteps bounds how far a name is followed, since two may stand for each other.
const maxSteps = 16

// Literal returns the text of a string, or of a template with no substitution.
func Literal(e js.Expr) (string, bool) {
	if s, ok := e.Data.(*js.EString); ok {
		return Text(s.Value), true
	}
	return "", false
}

// Text returns a piece of a string or of a template.
func Text(units []uint16) string { return helpers.UTF16ToString(units) }

// Member returns the parts of a.b or a["b"]. name is "" for any other expression.
func Member(e js.Expr) (owner js.Expr, name string) {
	switch d := e.Data.(type) {
	case *js.EDot:
		return d.Target, d.Name
	case *js.EIndex:
		name, _ = Literal(d.Index)
		return d.Target, name
	}
	return js.Expr{}, ""
}

// Method returns the parts of a.b(c). name is "" for any other expression.
func Method(e js.Expr) (owner js.Expr, name string, arguments []js.Expr) {
	call, ok := e.Data.(*js.ECall)
	if !ok {
		return js.Expr{}, "", nil
	}
	owner, name = Member(call.Target)
	return owner, name, call.Args
}

// At returns an item of a list, or an expression with no Data.
func At(list []js.Expr, i int) js.Expr {
	if i < 0 || i >= len(list) {
		return js.Expr{}
	}
	return list[i]
}

// Resolve follows await, and variables that are given one value and keep it.
func (f *File) Resolve(e js.Expr) js.Expr {
	for range maxSteps {
		if await, ok := e.Data.(*js.EAwait); ok {
			e = await.Value
		} else if v := f.Variable(e); v.Value().Data != nil && len(v.Changes) == 0 {
			e = v.Value()
		} else {
			break
		}
	}
	return e
}

// String returns the text that an expression is sure to be.
func (f *File) String(e js.Expr) (string, bool) { return Literal(f.Resolve(e)) }

// Strings returns the texts of a list, if all are known.
func (f *File) Strings(e js.Expr) (texts []string, ok bool) {
	list, ok := f.Resolve(e).Data.(*js.EArray)
	if !ok {
		return nil, false
	}
	for _, item := range list.Items {
		text, ok := f.String(item)
		if !ok {
			return nil, false
		}
		texts = append(texts, text)
	}
	return texts, true
}

// Fields returns the values of an object by their keys, if all keys are known.
func (f *File) Fields(e js.Expr) (map[string]js.Expr, bool) {
	object, ok := f.Resolve(e).Data.(*js.EObject)
	if !ok {
		return nil, false
	}
	fields := map[string]js.Expr{}
	for _, p := range object.Properties {
		key, ok := f.String(p.Key)
		if !ok {
			return nil, false
		}
		fields[key] = p.ValueOrNil
	}
	return fields, true
}

// Function returns the file's own function that an expression stands for.
func (f *File) Function(e js.Expr) (Function, bool) { return Expr(f.Resolve(e)).Function() }

// Loaded returns the specifier of an import or export statement, or of a call of require or import; or "".
func (f *File) Loaded(n Node) string {
	specifier := func(record uint32) string { return f.ast.ImportRecords[record].Path.Text }
	switch d := n.Data.(type) {
	case *js.SImport:
		return specifier(d.ImportRecordIndex)
	case *js.SExportFrom:
		return specifier(d.ImportRecordIndex)
	case *js.SExportStar:
		return specifier(d.ImportRecordIndex)
	case *js.ERequireString:
		return specifier(d.ImportRecordIndex)
	case *js.EImportString:
		return specifier(d.ImportRecordIndex)
	case *js.EImportCall:
		text, _ := Literal(d.Expr)
		return text
	case *js.ECall:
		if v := f.Variable(d.Target); v != nil && v.Name == "require" && len(d.Args) == 1 {
			text, _ := Literal(d.Args[0])
			return text
		}
	}
	return ""
}

// LoadsByVariable reports whether the file has a require or an import whose specifier is not written out.
func (f *File) LoadsByVariable() bool {
	found := false
	Block(f.Statements).Inspect(func(n Node) bool {
		_, loads := n.Data.(*js.EImportCall)
		if call, ok := n.Data.(*js.ECall); ok {
			loads = f.LastName(call.Target) == "require"
		}
		found = found || loads && f.Loaded(n) == ""
		return !found
	})
	return found
}

// Path returns the global or the part of a module that an expression is, by whatever name the file has for it:
// "process.env" or "child_process.exec". It is "" for anything else.
func (f *File) Path(e js.Expr) string { return f.path(e, maxSteps) }

func (f *File) path(e js.Expr, steps int) string {
	if steps == 0 {
		return ""
	}
	if v := f.Variable(e); v != nil {
		if v.Global {
			return v.Name
		}
		return f.path(v.Value(), steps-1)
	}
	if specifier := f.Loaded(Expr(e)); specifier != "" {
		return strings.TrimPrefix(specifier, "node:")
	}
	switch d := e.Data.(type) {
	case *js.EAwait:
		return f.path(d.Value, steps-1)
	case *js.ECall:
		if len(d.Args) == 1 && f.LastName(d.Target) == "promisify" {
			return f.path(d.Args[0], steps-1)
		}
	case *js.EDot, *js.EIndex:
		owner, name := Member(e)
		switch above := f.path(owner, steps-1); {
		case above == "", name == "":
		case name == "default":
			return above
		case above == "globalThis":
			return name
		default:
			return above + "." + name
		}
	}
	return ""
}

// LastName returns the name of a variable or of a member as it is written, or "".
func (f *File) LastName(e js.Expr) string {
	if v := f.Variable(e); v != nil {
		return v.Name
	}
	_, name := Member(e)
	return name
}

// IsMainGuard reports whether a test asks if the file is run as a script, as opposed to imported.
func (f *File) IsMainGuard(test js.Expr) bool {
	switch d := f.Resolve(test).Data.(type) {
	case *js.EDot:
		_, isMeta := d.Target.Data.(*js.EImportMeta)
		return isMeta && d.Name == "main"
	case *js.EBinary:
		if d.Op == js.BinOpLogicalAnd { // process.argv[1] && ...
			item, isItem := d.Left.Data.(*js.EIndex)
			return isItem && f.Path(item.Target) == "process.argv" && f.isOwnFileTest(d.Right)
		}
	}
	return f.isOwnFileTest(test)
}

func (f *File) isOwnFileTest(test js.Expr) bool {
	equal, ok := f.Resolve(test).Data.(*js.EBinary)
	return ok && (equal.Op == js.BinOpStrictEq || equal.Op == js.BinOpLooseEq) &&
		Expr(js.Expr{Data: equal}).Contains(func(n Node) bool {
			owner, name := Member(n.Expr())
			_, isMeta := owner.Data.(*js.EImportMeta)
			return isMeta && (name == "url" || name == "filename") || name == "main" && f.LastName(owner) == "require"
		})
}
