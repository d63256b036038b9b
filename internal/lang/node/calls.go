package node

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"skill-publish-verify/internal/sys/lazy"
)

// readAssignment takes in the value, or the part of child_process, that the "=" at i gives to a name.
func (r *reader) readAssignment(ts tokens, i int, at place) {
	target := i - 1
	for back := i - 2; back >= max(0, i-8); back-- { // past a type
		if isDeclaration(ts[back]) && ts.at(back+2).kind == js.ColonToken {
			target = back + 1
		}
	}
	if target < 0 || ts.at(target-1).kind == js.DotToken {
		return
	}
	name := ts[target].text
	right := ts[i+1 : max(i+1, ts.statementEnd(i))]
	if function, ok := r.bound(right); ok && function == "" {
		r.bindAll(ts[target : target+1])
	} else if ok {
		r.bindings[name] = function
	}
	if !ts[target].isName() {
		return
	}
	if isDeclaration(ts.at(target - 1)) {
		at.scope.set(name, at.scope.evaluate(right))
	} else if holder := at.scope.holder(name); holder != nil {
		holder.set(name, unknown) // there is no telling which value it has when it is used
	}
}

func isDeclaration(t token) bool {
	return t.kind == js.ConstToken || t.kind == js.LetToken || t.kind == js.VarToken
}

// bound returns what of child_process an expression is: one of its functions, or "" for the module.
func (r *reader) bound(ts tokens) (function string, ok bool) {
	if len(ts) > 0 && !ts[len(ts)-1].endsValue() {
		ts = ts[:len(ts)-1]
	}
	if ts.at(0).kind == js.AwaitToken {
		ts = ts[1:]
	}
	if ts.has(len(ts)-2, "promisify", "(") {
		return r.bound(ts[len(ts)-1].inside)
	}
	if len(ts) == 0 {
		return "", false
	}
	return r.endingAt(ts, len(ts)-1)
}

// endingAt is bound for the expression whose last token is at i.
func (r *reader) endingAt(ts tokens, i int) (function string, ok bool) {
	if ts[i].kind == js.OpenParenToken {
		return "", isChildProcess(loadedAt(ts, i-1))
	}
	if ts.at(i-1).kind != js.DotToken {
		function, ok = r.bindings[ts[i].text]
		return function, ok
	}
	owner := ts.at(i - 2)
	member, isBound := r.bindings[owner.text]
	isModule := isBound && member == "" && ts.at(i-3).kind != js.DotToken || isChildProcess(loadedAt(ts, i-3))
	return ts[i].text, isModule
}

// readCall reads the call of the name at i, if it is one.
func (r *reader) readCall(ts tokens, i int, at place) {
	if !isCall(ts, i) {
		return
	}
	arguments := append(ts[i+1].inside.split(), nil, nil)
	function, _ := r.launcher(ts, i)
	switch strings.TrimSuffix(function, "Sync") {
	case "exec":
		r.programs.Line(at.scope.evaluate(arguments[0]).text(), afterStart(ts, i, function, at).Context)
	case "spawn", "execFile":
		words := at.scope.evaluate(arguments[0]).words
		if len(arguments[1]) > 0 && arguments[1][0].kind != js.OpenBraceToken {
			words = slices.Concat(words, at.scope.evaluate(arguments[1]).words)
		}
		at = afterStart(ts, i, function, at)
		if slices.ContainsFunc(arguments[1:], asksForShell) {
			r.programs.Line(strings.Join(words, " "), at.Context)
		} else {
			r.programs.Command(words, at.Context)
		}
	default:
		if ts[i].text == "which" || ts[i].text == "commandExists" || ts.has(i-2, "which", ".", "sync") {
			r.programs.LookFor(at.scope.evaluate(arguments[0]).text())
		}
		var argument []string
		// Another object's method may only share its name with a function of this file.
		if ts.at(i-1).kind != js.DotToken || ts.at(i-2).kind == js.ThisToken {
			argument = at.scope.evaluate(arguments[0]).words
		}
		r.programs.Use(ts[i].text, argument, at.Context)
	}
}

// isCall tells a call from the definition of a function or a method.
func isCall(ts tokens, i int) bool {
	return js.IsIdentifier(ts[i].kind) && ts.at(i+1).kind == js.OpenParenToken &&
		ts.at(i-1).kind != js.FunctionToken && ts.at(i+2).kind != js.OpenBraceToken
}

// launcher returns the function of child_process, or Bun's like of it, that the name at i stands for.
func (r *reader) launcher(ts tokens, i int) (string, bool) {
	if ts.has(i-2, "Bun", ".") {
		return ts[i].text, true
	}
	if function, ok := r.endingAt(ts, i); ok {
		return function, true
	}
	return "", false
}

func asksForShell(options tokens) bool {
	return slices.ContainsFunc(options.at(0).inside.split(), func(option tokens) bool {
		return option.has(0, "shell", ":") && option.at(2).kind != js.FalseToken
	})
}

var noticesFailure = lazy.Regexp(`if\(.{0,40}\b(?:err|error|status|e)\b|on(?:ce)?\(["']error|\.catch\(|\.status\b`)

// afterStart adds what becomes of a failure of the call at i. Only execSync and execFileSync throw one.
// The others leave it to a callback, or to the statements that follow.
func afterStart(ts tokens, i int, function string, at place) place {
	if function == "execSync" || function == "execFileSync" {
		return at
	}
	const statementsRead = 4
	end := i
	for range statementsRead {
		end = ts.statementEnd(end)
	}
	if following := ts[i+1 : end]; noticesFailure().MatchString(following.summary()) {
		at.Handled = true
		at.Optional = at.Optional || !givesUp(following)
	}
	return at
}

// readNames records the strings that stand alone in a list, or among the arguments of a call that starts nothing.
func (r *reader) readNames(ts tokens, i int) {
	if _, starts := r.launcher(ts, max(0, i-1)); starts && ts[i].kind == js.OpenParenToken {
		return
	}
	items := ts[i].inside
	for at, item := range items {
		isAlone := !js.IsOperator(items.at(at-1).kind) && !js.IsOperator(items.at(at+1).kind)
		if item.kind == js.StringToken && isAlone && len(item.text) < 80 {
			r.programs.Name(item.value())
		}
	}
}
