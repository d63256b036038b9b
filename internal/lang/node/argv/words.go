package argv

import (
	"slices"
	"strings"

	js "github.com/ije/esbuild-internal/js_ast"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/node/tree"
	"skill-publish-verify/internal/sys/lazy"
)

// maxCalls bounds the calls, and maxAliases the variables, that are followed.
const (
	maxCalls   = 2
	maxAliases = 12
)

// list returns the index of the argument that an expression's items start at. The script's first argument is 0.
func (p *program) list(e js.Expr) (start int, ok bool) { return p.listWithin(e, maxAliases) }

func (p *program) listWithin(e js.Expr, steps int) (start int, ok bool) {
	if steps == 0 {
		return 0, false
	}
	if v := p.Variable(e); v != nil {
		if len(v.Changes) > 0 {
			return 0, false
		}
		return p.firstList(v, steps-1)
	}
	switch p.Path(e) {
	case "process.argv", "Bun.argv":
		return -2, true
	case "Deno.args":
		return 0, true
	}
	owner, method, arguments := tree.Method(e)
	if call, ok := e.Data.(*js.ECall); ok && p.Path(call.Target) == "yargs/helpers.hideBin" {
		start, ok := p.listWithin(tree.At(arguments, 0), steps-1)
		return start + 2, ok
	}
	if skipped, ok := count(tree.At(arguments, 0)); ok && method == "slice" && len(arguments) == 1 {
		start, ok := p.listWithin(owner, steps-1)
		return start + skipped, ok
	}
	return 0, false
}

// firstList is list for a variable before anything changes it.
func (p *program) firstList(v *tree.Variable, steps int) (start int, ok bool) {
	if start, ok := p.lists[v]; ok {
		return start, true
	}
	return p.listWithin(v.Value(), steps)
}

// shifted returns the start of the list in list.shift(), and in how many places it is shifted.
func (p *program) shifted(e js.Expr) (start, places int) {
	owner, method, _ := tree.Method(e)
	v := p.Variable(owner)
	isOther := func(change string) bool { return change != "shift" }
	if method != "shift" || v == nil || slices.ContainsFunc(v.Changes, isOther) {
		return 0, 0
	}
	if start, ok := p.firstList(v, maxAliases); ok {
		return start, len(v.Changes)
	}
	return 0, 0
}

// word returns the index of the argument that an expression is, or else has a default for.
func (p *program) word(e js.Expr) (index int, ok bool) {
	e = p.Resolve(e)
	if either, ok := e.Data.(*js.EBinary); ok && either.Op.IsShortCircuit() && either.Op != js.BinOpLogicalAnd {
		if _, isDefault := tree.Literal(either.Right); isDefault {
			e = p.Resolve(either.Left)
		}
	}
	if index, ok := p.words[p.Variable(e)]; ok {
		return index, true
	}
	if item, ok := e.Data.(*js.EIndex); ok {
		offset, isCount := count(item.Index)
		start, isList := p.list(item.Target)
		return start + offset, isCount && isList
	}
	start, places := p.shifted(e)
	return start, places == 1
}

func (l *level) isWord(e js.Expr) bool {
	index, ok := l.word(e)
	return ok && index == l.index
}

func count(e js.Expr) (int, bool) {
	const most = 100
	number, ok := e.Data.(*js.ENumber)
	if !ok || number.Value < 0 || number.Value > most {
		return 0, false
	}
	return int(number.Value), true
}

// changesArgv reports whether the file rewrites the command line itself.
func (p *program) changesArgv() bool {
	found := false
	isArgv := func(e js.Expr) bool { return p.Variable(e) == nil && p.Path(e) == "process.argv" }
	tree.Block(p.Statements).Inspect(func(n tree.Node) bool {
		if owner, method, _ := tree.Method(n.Expr()); tree.Changes(method) && p.Path(owner) == "process.argv" {
			found = true
		}
		if e, ok := n.Data.(*js.EBinary); ok && e.Op == js.BinOpAssign {
			owner, _ := tree.Member(e.Left)
			found = found || isArgv(e.Left) || isArgv(owner)
		}
		return !found
	})
	return found
}

// mayEnd reports whether code may end the program well, or hand the arguments to something that could change them.
func (p *program) mayEnd(n tree.Node, calls int) bool {
	found := false
	n.Inspect(func(n tree.Node) bool {
		p.left--
		if status, exits := p.Exit(n); exits {
			code, isCount := count(status)
			found = found || !isCount || code == 0
		} else if call, ok := n.Data.(*js.ECall); ok && !found {
			found = p.callMayEnd(call, calls)
		}
		found = found || p.left < 0
		return !found && !n.IsFunction()
	})
	return found
}

func (p *program) callMayEnd(call *js.ECall, calls int) bool {
	function, isOwn := p.Function(call.Target)
	for i, argument := range call.Args {
		if _, isList := p.list(argument); !isList || p.Variable(argument) == nil {
			continue
		}
		if !isOwn {
			return !strings.HasPrefix(p.Path(call.Target), "console.")
		}
		if i < len(function.Parameters) {
			if v := p.Declared(function.Parameters[i].Binding); v != nil && len(v.Changes) > 0 {
				return true
			}
		}
	}
	return isOwn && calls > 0 && !p.refuses(function.Body) && p.mayEnd(tree.Block(function.Body), calls-1)
}

// leaves reports whether code may jump past the statements after it.
func leaves(n tree.Node) bool {
	found := false
	var visit func(n tree.Node, inLoop bool)
	visit = func(n tree.Node, inLoop bool) {
		switch n.Data.(type) {
		case *js.SReturn:
			found = true
		case *js.SBreak, *js.SContinue:
			found = found || !inLoop
		case *js.SFor, *js.SForIn, *js.SForOf, *js.SWhile, *js.SDoWhile:
			inLoop = true
		}
		if !found && n.Expr().Data == nil && !n.IsFunction() {
			n.Children(func(child tree.Node) { visit(child, inLoop) })
		}
	}
	visit(n, false)
	return found
}

var (
	usageWords = lazy.Regexp(`(?i)usage|^(?:print|show|display)?_?help(?:_?text)?$|\bcommands:|` +
		`\b(?:unknown|invalid|unrecognized|unsupported) (?:sub-?)?(?:command|action|mode)`)
	onlyInforms = lang.OneOf("help", "--help", "-h", "--version", "-V", "-v")
)

// refuses reports whether statements do nothing but fail, or print the usage.
func (p *program) refuses(statements []js.Stmt) bool {
	remark := p.Remark(statements)
	return remark.OnlyTalks && (remark.AlwaysFails || slices.ContainsFunc(remark.Words, usageWords().MatchString))
}
