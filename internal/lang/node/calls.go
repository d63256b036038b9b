package node

import (
	"slices"
	"strings"

	js "github.com/ije/esbuild-internal/js_ast"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/node/tree"
)

func (r *reader) walkCall(n tree.Node, call *js.ECall, at place) {
	r.noteCall(call.Target, at)
	r.readCall(n, call, at)
	owner, method := tree.Member(call.Target)
	if method == "get" || method == "set" {
		name, _ := tree.Literal(tree.At(call.Args, 0))
		r.readVariable(owner, name, n.Loc, method == "set")
	}
	if method == "catch" || method == "then" && len(call.Args) == 2 {
		// A handler that is not the file's own, such as console.error, carries on.
		handler, _ := r.Function(tree.At(call.Args, len(call.Args)-1))
		r.walk(tree.Expr(call.Target), r.handledBy(handler.Body, at))
	} else {
		r.walk(tree.Expr(call.Target), at)
	}
	for _, argument := range call.Args {
		r.walk(tree.Expr(argument), at)
	}
}

// readCall records the program that a call starts, or else the use of a function that may start one.
func (r *reader) readCall(n tree.Node, call *js.ECall, at place) {
	at.Line = r.Line(n.Loc)
	first := tree.At(call.Args, 0)
	module, function, _ := strings.Cut(r.Path(call.Target), ".")
	if module != "child_process" && module != "Bun" && module != "bun" {
		function = ""
	}
	switch strings.TrimSuffix(function, "Sync") {
	case "exec":
		r.programs.Line(r.evaluate(first).text(), r.afterStart(function, at).Context)
	case "spawn", "execFile":
		words := r.evaluate(first).words
		second := tree.At(call.Args, 1)
		if _, isOptions := r.Resolve(second).Data.(*js.EObject); second.Data != nil && !isOptions {
			words = slices.Concat(words, r.evaluate(second).words)
		}
		at = r.afterStart(function, at)
		if slices.ContainsFunc(call.Args, r.asksForShell) {
			r.programs.Line(strings.Join(words, " "), at.Context)
		} else {
			r.programs.Command(words, at.Context)
		}
	default:
		r.readUse(call, at)
	}
}

func (r *reader) readUse(call *js.ECall, at place) {
	r.readNames(call.Args)
	name := r.LastName(call.Target)
	if name == "" {
		return
	}
	first := tree.At(call.Args, 0)
	owner, _ := tree.Member(call.Target)
	if name == "which" || name == "commandExists" || name == "sync" && r.LastName(owner) == "which" {
		r.programs.LookFor(r.evaluate(first).text())
	}
	var argument []string
	// Another object's method may only share its name with a function of this file.
	if _, isThis := owner.Data.(*js.EThis); isThis || owner.Data == nil {
		argument = r.evaluate(first).words
	}
	r.programs.Use(name, argument, at.Context)
}

func (r *reader) asksForShell(options js.Expr) bool {
	object, ok := r.Resolve(options).Data.(*js.EObject)
	return ok && slices.ContainsFunc(object.Properties, func(p js.Property) bool {
		key, _ := tree.Literal(p.Key)
		flag, isFlag := p.ValueOrNil.Data.(*js.EBoolean)
		return key == "shell" && (!isFlag || flag.Value)
	})
}

// afterStart adds what becomes of a failure to start a program. Only execSync and execFileSync throw one.
// The others leave it to a callback, or to the statements that follow.
func (r *reader) afterStart(function string, at place) place {
	if function == "execSync" || function == "execFileSync" {
		return at
	}
	const statementsRead = 4
	following := tree.Block(at.following[:min(len(at.following), statementsRead)])
	if following.Contains(r.noticesFailure) {
		at.Handled = true
		at.Optional = at.Optional || !r.GivesUp(following)
	}
	return at
}

var namesFailure = lang.OneOf("err", "error", "status", "e")

func (r *reader) noticesFailure(n tree.Node) bool {
	if s, ok := n.Data.(*js.SIf); ok {
		return tree.Expr(s.Test).Contains(func(n tree.Node) bool { return namesFailure(r.LastName(n.Expr())) })
	}
	if _, name := tree.Member(n.Expr()); name == "status" || name == "catch" {
		return true
	}
	_, method, arguments := tree.Method(n.Expr())
	event, _ := tree.Literal(tree.At(arguments, 0))
	return (method == "on" || method == "once") && event == "error"
}

// readNames records the strings that stand alone in a list, or among the arguments of a call that starts nothing.
func (r *reader) readNames(items []js.Expr) {
	const longest = 80
	for _, item := range items {
		if s, ok := item.Data.(*js.EString); ok && len(s.Value) < longest {
			r.programs.Name(tree.Text(s.Value))
		}
	}
}
