// Package argv reads which command lines a JavaScript or TypeScript program takes.
//
// It follows the statements that the program is sure to run, until one of them parses the command line. Where
// the program may do something else first that is not understood, nothing is known of that level.
package argv

import (
	"cmp"
	"slices"
	"strings"

	js "github.com/ije/esbuild-internal/js_ast"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/node/tree"
)

// maxNodes bounds the search, since functions are read once for each call.
const maxNodes = 100_000

// program is a file whose command line is being read.
type program struct {
	*tree.File
	othersUse func(name string) bool
	// lists and words have what the parameters of the functions being read were given.
	lists map[*tree.Variable]int
	words map[*tree.Variable]int
	// entered has the first statement of each of those functions.
	entered map[*js.Stmt]bool
	left    int
}

// Read returns the command line that a file takes when it is run, or nil if nothing is known of it.
// othersUse reports whether another of the skill's files may use a package.
func Read(file *tree.File, othersUse func(name string) bool) *lang.CLI {
	mentions := func(word string) bool { return strings.Contains(file.Text, word) }
	if !slices.ContainsFunc([]string{"argv", "Deno.args", "parseArgs", "commander", "yargs"}, mentions) {
		return nil
	}
	p := program{
		File:      file,
		othersUse: othersUse,
		lists:     map[*tree.Variable]int{},
		words:     map[*tree.Variable]int{},
		entered:   map[*js.Stmt]bool{},
		left:      maxNodes,
	}
	if p.changesArgv() {
		return nil
	}
	return p.readLevel(file.Statements, 0)
}

// outcome is how the reading of some statements ended.
type outcome int

const (
	// passed statements lead on to the next ones.
	passed outcome = iota
	// returned ones may leave their function, and lost ones the program.
	returned
	lost
	// found ones have the parser.
	found
)

// level reads the command, or the subcommand, whose arguments start at an index.
type level struct {
	*program
	index int
	// arms are the branches on the word at the index.
	arms []arm
	// afterArm is set if the last statement was such a branch, so that what follows is for all other words.
	afterArm bool
	cli      *lang.CLI
}

// arm is the code for some spellings of a word.
type arm struct {
	names []string
	// body is nil if it is not known to run for each of them.
	body []js.Stmt
}

func (p *program) readLevel(statements []js.Stmt, index int) *lang.CLI {
	l := level{program: p, index: index}
	l.read(statements)
	return l.cli
}

func (l *level) read(statements []js.Stmt) outcome {
	for i, s := range statements {
		if l.afterArm && l.refuses(statements[i:]) {
			return l.dispatch()
		}
		l.afterArm = false
		l.left--
		if l.left < 0 {
			return lost
		}
		if result := l.readStatement(s); result != passed {
			return result
		}
	}
	return passed
}

func (l *level) readStatement(s js.Stmt) outcome {
	switch d := s.Data.(type) {
	case *js.SFunction, *js.SClass:
		return passed
	case *js.SBlock:
		return l.read(d.Stmts)
	case *js.STry:
		if d.Catch == nil || l.Remark(d.Catch.Block.Stmts).OnlyTalks {
			return l.read(d.Block.Stmts)
		}
	case *js.SIf:
		return l.readIf(d)
	case *js.SSwitch:
		if l.isWord(d.Test) {
			return l.readSwitch(d)
		}
	case *js.SFor, *js.SForOf, *js.SWhile:
		if cli := l.readLoop(s); cli != nil {
			return l.options(cli)
		}
	case *js.SExpr:
		return l.readExpression(d.Value)
	case *js.SReturn:
		return max(returned, l.readExpression(d.ValueOrNil))
	case *js.SLocal:
		for _, declaration := range d.Decls {
			if result := l.readExpression(declaration.ValueOrNil); result != passed {
				return result
			}
		}
		return passed
	}
	return l.skip(tree.Stmt(s))
}

func (l *level) readExpression(e js.Expr) outcome {
	if cli := l.readLibrary(e); cli != nil {
		return l.options(cli)
	}
	switch d := e.Data.(type) {
	case *js.EAwait:
		return l.readExpression(d.Value)
	case *js.EDot:
		return l.readExpression(d.Target)
	case *js.EUnary:
		return l.readExpression(d.Value)
	case *js.EBinary:
		if d.Op == js.BinOpAssign {
			return l.readExpression(d.Right)
		}
	case *js.ECall:
		owner, method := tree.Member(d.Target)
		if method == "then" || method == "finally" || method == "catch" && l.onlyReports(tree.At(d.Args, 0)) {
			return l.readExpression(owner)
		}
		if l.Path(d.Target) == "process.exit" {
			return max(lost, l.readExpression(tree.At(d.Args, 0)))
		}
		if function, ok := l.Function(d.Target); ok {
			return l.readCall(function, d.Args)
		}
	}
	return l.skip(tree.Expr(e))
}

func (p *program) onlyReports(handler js.Expr) bool {
	function, ok := p.Function(handler)
	return !ok || p.Remark(function.Body).OnlyTalks || p.GivesUp(tree.Block(function.Body))
}

func (l *level) readCall(function tree.Function, arguments []js.Expr) outcome {
	if len(function.Body) == 0 || l.entered[&function.Body[0]] {
		return passed
	}
	l.entered[&function.Body[0]] = true
	defer delete(l.entered, &function.Body[0])
	changesList := false
	for i, parameter := range function.Parameters {
		given := tree.At(arguments, i)
		if given.Data == nil {
			given = parameter.DefaultOrNil
		}
		v := l.Declared(parameter.Binding)
		if v == nil || v.Assignments != 1 {
			continue
		}
		if start, ok := l.list(given); ok {
			l.lists[v] = start
			defer delete(l.lists, v)
			changesList = changesList || len(v.Changes) > 0
		} else if index, ok := l.word(given); ok {
			l.words[v] = index
			defer delete(l.words, v)
		}
	}
	result := l.read(function.Body)
	l.afterArm = false
	switch {
	case result == found, result == lost:
		return result
	case changesList, result == returned && l.mayEnd(tree.Block(function.Body), maxCalls):
		return lost
	}
	return passed
}

// skip returns the outcome of code that is not understood.
func (l *level) skip(n tree.Node) outcome {
	if l.mayEnd(n, maxCalls) {
		return lost
	}
	if leaves(n) {
		return returned
	}
	return passed
}

// dispatch ends the level with its arms as the only subcommands.
func (l *level) dispatch() outcome {
	subcommands := l.subcommands()
	doesWork := func(sub *lang.CLI) bool { return !onlyInforms(sub.Names[0]) }
	if !slices.ContainsFunc(subcommands, doesWork) {
		return lost
	}
	l.cli = &lang.CLI{Subcommands: subcommands, AllSubcommands: true, ByPosition: true}
	return found
}

// options ends the level with a parser of options, which sees only what no arm before it has taken.
func (l *level) options(cli *lang.CLI) outcome {
	for _, sub := range l.subcommands() {
		for _, name := range sub.Names {
			if strings.HasPrefix(name, "-") && cli.Option(name) == nil {
				option := lang.Parameter{Names: []string{name}, Max: lang.Unbounded, Ends: true}
				cli.Options = append(cli.Options, option)
			} else if !strings.HasPrefix(name, "-") && cli.Subcommand(name) == nil {
				cli.Subcommands = append(cli.Subcommands, &lang.CLI{Names: []string{name}})
				cli.Positionals = nil
			}
		}
	}
	l.cli = cli
	return found
}

func (l *level) subcommands() (all []*lang.CLI) {
	uses := map[string]int{}
	for _, a := range l.arms {
		for _, name := range a.names {
			uses[name]++
		}
	}
	listed := map[string]bool{"": true}
	for _, a := range l.arms {
		names := slices.DeleteFunc(slices.Clone(a.names), func(name string) bool { return listed[name] })
		if len(names) == 0 {
			continue
		}
		sub := &lang.CLI{}
		if !slices.ContainsFunc(names, func(name string) bool { return uses[name] > 1 }) {
			sub = cmp.Or(l.readLevel(a.body, l.index+1), sub)
		}
		sub.Names = names
		for _, name := range names {
			listed[name] = true
		}
		all = append(all, sub)
	}
	return all
}
