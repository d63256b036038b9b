package node

import (
	js "github.com/ije/esbuild-internal/js_ast"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/node/tree"
)

// guard is what becomes of a failure. Of several handlers, the greatest counts.
type guard int

const (
	unguarded guard = iota
	// fatal handlers only print and exit.
	fatal
	// doubtful ones may give up, or may mend the failure.
	doubtful
	// optional ones carry on.
	optional
)

// handledBy returns the place of code whose failures go to a handler.
func (r *reader) handledBy(handler []js.Stmt, at place) place {
	g := optional
	if remark := r.Remark(handler); remark.OnlyTalks && remark.AlwaysFails {
		g = fatal
	} else if r.GivesUp(tree.Block(handler)) {
		g = doubtful
	}
	at.guard = max(at.guard, g)
	at.Handled = true
	at.Optional = at.Optional || g == optional
	return at
}

// placedImport is an import of which it is not yet known whether its function is called.
type placedImport struct {
	lang.Import
	at place
}

// sureCall is a call of one of the file's functions that depends on no condition.
type sureCall struct {
	function *js.Stmt
	guard    guard
}

func (r *reader) readImport(n tree.Node, at place) {
	specifier := r.Loaded(n)
	if specifier == "" {
		return
	}
	imp := lang.Import{Name: specifier, Line: r.Line(n.Loc)}
	switch n.Data.(type) {
	case *js.EImportString, *js.EImportCall:
		imp.Dynamic = true
	}
	r.imports = append(r.imports, placedImport{imp, at})
}

func (r *reader) noteCall(target js.Expr, at place) {
	if function, ok := r.Function(target); ok && len(function.Body) > 0 && !at.conditional {
		r.sureCalls[at.function] = append(r.sureCalls[at.function], sureCall{&function.Body[0], at.guard})
	}
}

// sureFunctions returns those that running the file is sure to call, each with the least guard of such a call.
func (r *reader) sureFunctions() map[*js.Stmt]guard {
	guards := map[*js.Stmt]guard{}
	for queue := []sureCall{{}}; len(queue) > 0; queue = queue[1:] {
		caller := queue[0]
		if known, ok := guards[caller.function]; ok && known <= caller.guard {
			continue
		}
		guards[caller.function] = caller.guard
		for _, call := range r.sureCalls[caller.function] {
			queue = append(queue, sureCall{call.function, max(call.guard, caller.guard)})
		}
	}
	return guards
}

func (r *reader) settledImports() (imports []lang.Import) {
	sure := r.sureFunctions()
	for _, imp := range r.imports {
		outer, isCalled := sure[imp.at.function]
		imp.Deferred = imp.at.conditional || imp.at.function != nil || imp.at.asScript
		// A function whose failure is passed over is not one that the script needs.
		imp.OnMainPath = imp.Deferred && !imp.at.conditional && isCalled && outer <= fatal
		imp.Guarded = imp.at.guard != unguarded
		imp.Fatal = imp.at.guard == fatal
		imp.Optional = imp.at.guard == optional
		imports = append(imports, imp.Import)
	}
	return imports
}
