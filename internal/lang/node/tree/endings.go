package tree

import (
	"slices"
	"strings"

	js "github.com/ije/esbuild-internal/js_ast"
)

// Exit returns the status that a node gives the script, by a call of exit or through exitCode.
func (f *File) Exit(n Node) (status js.Expr, ok bool) {
	switch d := n.Data.(type) {
	case *js.ECall:
		path := f.Path(d.Target)
		return At(d.Args, 0), path == "process.exit" || path == "Deno.exit"
	case *js.EBinary:
		return d.Right, d.Op == js.BinOpAssign && f.Path(d.Left) == "process.exitCode"
	}
	return js.Expr{}, false
}

// Fails reports whether a node throws, or gives the script a status that is not plainly 0.
func (f *File) Fails(n Node) bool {
	if _, throws := n.Data.(*js.SThrow); throws {
		return true
	}
	status, exits := f.Exit(n)
	number, isNumber := status.Data.(*js.ENumber)
	return exits && status.Data != nil && (!isNumber || number.Value != 0)
}

// GivesUp reports whether a handler may end the script, or pass the failure on.
func (f *File) GivesUp(handler Node) bool {
	return handler.Contains(func(n Node) bool {
		call, ok := n.Data.(*js.ECall)
		return f.Fails(n) || ok && slices.Contains([]string{"reject", "die", "fail", "fatal"}, f.LastName(call.Target))
	})
}

// Remark is what some statements amount to if they do no work.
type Remark struct {
	// OnlyTalks is set if they do nothing but print, and perhaps leave. The rest means nothing without it.
	OnlyTalks bool
	// AlwaysFails is set if they are sure to throw or to give a status that is not 0.
	AlwaysFails bool
	// Words has the texts that they print, and the names of the variables and functions that they print with.
	Words []string
}

// Remark reads some statements, and the file's own functions that they call.
func (f *File) Remark(statements []js.Stmt) Remark {
	r := remarkReader{File: f, left: maxSearch}
	r.OnlyTalks = r.talks(statements, true)
	return r.Remark
}

type remarkReader struct {
	*File
	Remark
	left int
}

// talks reports whether statements only talk. sure is set if they are sure to run.
func (r *remarkReader) talks(statements []js.Stmt, sure bool) bool {
	for _, s := range statements {
		r.left--
		if r.left < 0 || !r.statementTalks(s, sure) {
			return false
		}
	}
	return true
}

func (r *remarkReader) statementTalks(s js.Stmt, sure bool) bool {
	switch d := s.Data.(type) {
	case nil, *js.SBreak, *js.SEmpty, *js.SComment:
		return true
	case *js.SBlock:
		return r.talks(d.Stmts, sure)
	case *js.SIf:
		return r.talks([]js.Stmt{d.Yes, d.NoOrNil}, false)
	case *js.SForOf:
		return r.talks([]js.Stmt{d.Body}, false)
	case *js.SThrow:
		r.AlwaysFails = r.AlwaysFails || sure
		return true
	case *js.SReturn:
		switch d.ValueOrNil.Data.(type) {
		case nil, *js.ENumber:
			return true
		}
		return r.expressionTalks(d.ValueOrNil, sure)
	case *js.SExpr:
		return r.expressionTalks(d.Value, sure)
	}
	return false
}

func (r *remarkReader) expressionTalks(e js.Expr, sure bool) bool {
	if status, exits := r.Exit(Expr(e)); exits {
		// usage(0) and usage(1) may share one call of exit.
		_, isNumber := status.Data.(*js.ENumber)
		r.AlwaysFails = r.AlwaysFails || sure && isNumber && r.Fails(Expr(e))
		return true
	}
	call, ok := r.Resolve(e).Data.(*js.ECall)
	if !ok {
		return false
	}
	r.noteWords(e)
	path := r.Path(call.Target)
	if strings.HasPrefix(path, "console.") || path == "process.stderr.write" || path == "process.stdout.write" {
		return true
	}
	function, isOwn := r.Function(call.Target)
	talks := isOwn && r.talks(function.Body, sure)
	return talks || r.isHelp(call.Target) // however that puts its text together
}

func (r *remarkReader) isHelp(function js.Expr) bool {
	name := strings.ToLower(r.LastName(function))
	return strings.HasSuffix(name, "help") || slices.Contains([]string{"usage", "printusage", "showusage"}, name)
}

func (r *remarkReader) noteWords(e js.Expr) {
	Expr(e).Contains(func(n Node) bool {
		if v := r.Variable(n.Expr()); v != nil {
			r.Words = append(r.Words, v.Name)
		}
		switch d := r.Resolve(n.Expr()).Data.(type) {
		case *js.EString:
			r.Words = append(r.Words, Text(d.Value))
		case *js.ETemplate:
			r.Words = append(r.Words, Text(d.HeadCooked))
			for _, part := range d.Parts {
				r.Words = append(r.Words, Text(part.TailCooked))
			}
		}
		return false
	})
}
