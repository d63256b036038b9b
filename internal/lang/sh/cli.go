package sh

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/shell"
)

// maxCalls bounds the functions that are followed in one script.
const maxCalls = 200

// script is a parsed shell script.
type script struct {
	text      string
	functions map[string][]*syntax.Stmt
	calls     int
}

// cliReader follows the statements of one command, for as long as every command line is sure to get there.
type cliReader struct {
	*script
	cli *lang.CLI
	// before counts the words ahead of the command's own, and shifted those that are gone from "$@".
	before, shifted int
	// held has the variables that come from the command line: a word's number, or 0 for anything else.
	held map[string]int
	// defaulted has those of them that get a value even if the word is absent.
	defaulted map[string]bool
	// least is the number of words that the whole command line must have.
	least int
}

// readCLI returns what a script refuses of a command line, or nil if that is nothing.
func readCLI(text string, tree *syntax.File) *lang.CLI {
	s := &script{text: text, functions: map[string][]*syntax.Stmt{}}
	r := cliReader{script: s, cli: &lang.CLI{}, held: map[string]int{}, defaulted: map[string]bool{}}
	cli := r.command(tree.Stmts)
	if !cli.AllOptions && len(cli.Options)+len(cli.Positionals)+len(cli.Subcommands) == 0 {
		return nil
	}
	return cli
}

func (r *cliReader) command(body []*syntax.Stmt) *lang.CLI {
	r.cli.ByPosition = true
	r.statements(body)
	least := max(r.least-r.before, 0)
	if len(r.cli.Subcommands) > 0 {
		r.cli.NeedsSubcommand = least > 0
	} else if r.cli.ByPosition && least > 0 {
		r.cli.Positionals = []lang.Parameter{{Min: least, Max: lang.Unbounded}}
	}
	return r.cli
}

func (r *cliReader) statements(body []*syntax.Stmt) {
	for i, stmt := range body {
		if !r.statement(stmt, body[i+1:]) {
			return
		}
	}
}

// statement reports whether to read on.
func (r *cliReader) statement(stmt *syntax.Stmt, rest []*syntax.Stmt) bool {
	if function, ok := stmt.Cmd.(*syntax.FuncDecl); ok {
		if block, ok := function.Body.Cmd.(*syntax.Block); ok && function.Name != nil {
			r.functions[function.Name.Value] = block.Stmts
		}
		return true
	}
	if !r.usesArguments(stmt) {
		return true
	}
	switch command := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		return r.call(command)
	case *syntax.DeclClause:
		return r.assign(command.Args)
	case *syntax.CaseClause:
		return r.dispatch(command, len(rest) == 0)
	case *syntax.WhileClause:
		r.loop(command, rest)
	case *syntax.IfClause:
		return len(command.Cond) == 1 && command.Else == nil && r.guard(command.Cond[0], true, command.Then)
	case *syntax.BinaryCmd:
		if words := r.words(command.X); command.Op == syntax.OrStmt && slices.Equal(words, []string{"shift"}) {
			r.shifted++
			return true
		}
		isChoice := command.Op == syntax.AndStmt || command.Op == syntax.OrStmt
		return isChoice && r.guard(command.X, command.Op == syntax.AndStmt, []*syntax.Stmt{command.Y})
	}
	return false
}

// usesArguments reports whether a node reads or changes anything that comes from the command line.
func (r *cliReader) usesArguments(node syntax.Node) bool {
	return contains(node, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.ParamExp:
			if node.Param == nil {
				return false
			}
			_, held := r.held[node.Param.Value]
			return held || strings.ContainsAny(node.Param.Value[:1], "123456789@*#")
		case *syntax.Assign:
			return node.Name != nil && r.held[node.Name.Value] > 0
		case *syntax.WordIter:
			return !node.InPos.IsValid()
		case *syntax.CallExpr:
			words := r.unquoted(node.Args[:min(len(node.Args), 3)])
			return slices.Contains(words, "shift") || slices.Contains(words, "getopts") ||
				slices.Contains(words, "set") && slices.Contains(words, "--")
		}
		return false
	})
}

func contains(root syntax.Node, test func(syntax.Node) bool) bool {
	found := false
	syntax.Walk(root, func(node syntax.Node) bool {
		found = found || test(node)
		return !found
	})
	return found
}

func (r *cliReader) call(call *syntax.CallExpr) bool {
	words := r.unquoted(call.Args)
	switch {
	case len(words) == 0:
		return r.assign(call.Assigns)
	case slices.Equal(words, []string{"shift"}):
		r.shifted++
		return true
	case words[0] == ":":
		for _, word := range call.Args {
			r.require(r.argument(word))
		}
		return true
	case len(words) == 2 && words[1] == "$@" && r.calls < maxCalls:
		r.calls++
		r.statements(r.functions[words[0]])
	}
	return false
}

func (r *cliReader) assign(assigns []*syntax.Assign) bool {
	for _, assign := range assigns {
		if assign.Name == nil || !r.usesArguments(assign) {
			continue
		}
		number, expansion := r.argument(assign.Value)
		r.held[assign.Name.Value] = number
		r.defaulted[assign.Name.Value] = hasDefault(expansion) || !strings.ContainsAny(r.source(assign), "123456789")
		r.require(number, expansion)
	}
	return true
}

// require notes a word that is expanded as in ${1:?}.
func (r *cliReader) require(number int, expansion *syntax.Expansion) {
	if expansion != nil && isRequired(expansion.Op) {
		r.least = max(r.least, number)
	}
}

func hasDefault(expansion *syntax.Expansion) bool { return expansion != nil && expansion.Word != nil }

// testedForEmpty returns the number of the word whose absence makes a test such as [ -z "$2" ] hold, or 0.
func (r *cliReader) testedForEmpty(words []string) int {
	if len(words) != 2 || words[0] != "-z" || !strings.HasPrefix(words[1], "$") {
		return 0
	}
	name := strings.TrimSuffix(strings.Trim(words[1], "${}"), ":-")
	if number, err := strconv.Atoi(name); err == nil && number > 0 {
		return number + r.shifted
	}
	if r.defaulted[name] {
		return 0
	}
	return r.held[name]
}

func isRequired(op syntax.ParExpOperator) bool {
	return op == syntax.ErrorUnset || op == syntax.ErrorUnsetOrNull
}

// argument returns the number of the command line's word that a word of the script is, or 0.
func (r *cliReader) argument(word *syntax.Word) (int, *syntax.Expansion) {
	if word == nil || len(word.Parts) != 1 {
		return 0, nil
	}
	part := word.Parts[0]
	if quoted, ok := part.(*syntax.DblQuoted); ok && len(quoted.Parts) == 1 {
		part = quoted.Parts[0]
	}
	p, ok := part.(*syntax.ParamExp)
	if !ok || p.Param == nil || p.Length || p.Excl || p.Slice != nil || p.Repl != nil {
		return 0, nil
	}
	if p.Exp != nil && !isRequired(p.Exp.Op) &&
		p.Exp.Op != syntax.DefaultUnset && p.Exp.Op != syntax.DefaultUnsetOrNull {
		return 0, nil
	}
	if number, err := strconv.Atoi(p.Param.Value); err == nil && number > 0 {
		return number + r.shifted, p.Exp
	}
	return r.held[p.Param.Value], nil
}

// tooFew has the comparisons that hold when "$#" is below their bound, and enough those that then fail.
var (
	tooFew = lang.OneOf("-lt", "-ne", "!=")
	enough = lang.OneOf("-ge", "-eq", "==", "=")
)

// guard reads a test of the arguments, with what is done if it comes out as holds says.
// It reports whether every command line but a short one or a request for help goes on unchanged.
func (r *cliReader) guard(test *syntax.Stmt, holds bool, then []*syntax.Stmt) bool {
	if !r.onlyTalks(then, 0) {
		return false
	}
	words := strings.Fields(strings.NewReplacer(`"`, "", "'", "", "[", "", "]", "", ";", "").Replace(r.source(test)))
	if holds && r.fails(then) {
		r.least = max(r.least, r.testedForEmpty(words))
	}
	if len(words) != 3 || words[0] != "$#" {
		return r.fails(then) || holds && !slices.ContainsFunc(words, picksOtherWords)
	}
	bound, _ := strconv.Atoi(words[2])
	isShort := holds && tooFew(words[1]) || !holds && enough(words[1])
	if holds && words[1] == "-eq" && bound == 0 {
		isShort = true
		bound = 1
	}
	if isShort && bound > 0 && r.fails(then) {
		r.least = max(r.least, bound+r.shifted)
	}
	return true
}

// picksOtherWords reports whether a word of a test makes it hold for more than no argument or a request for help.
func picksOtherWords(word string) bool {
	operators := []string{"=", "==", "||", "-o", "-z", "-eq", "-lt", "0", "1"}
	return !strings.HasPrefix(word, "$") && !lang.AsksForHelp(word) && !slices.Contains(operators, word)
}

func countHelpWords(words []string) int {
	return len(slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !lang.AsksForHelp(word) }))
}

// dispatch reads a case on the command's first word. last is set if nothing follows it.
func (r *cliReader) dispatch(clause *syntax.CaseClause, last bool) bool {
	if number, _ := r.argument(clause.Word); number != r.before+1 {
		return false
	}
	var subcommands []*lang.CLI
	onlyHelp := true
	for _, item := range clause.Items {
		names := r.unquoted(item.Patterns)
		if slices.Contains(names, "*") {
			names = slices.DeleteFunc(names, lang.OneOf("*"))
			if len(names) > 0 {
				subcommands = append(subcommands, &lang.CLI{Names: names})
			}
			if r.refuses(item.Stmts, last) {
				r.cli.Subcommands = subcommands
				r.cli.AllSubcommands = true
			}
			return false
		}
		if slices.ContainsFunc(names, isPattern) || item.Op != syntax.Break {
			return false
		}
		onlyHelp = onlyHelp && countHelpWords(names) == len(names)
		sub := *r
		sub.cli = &lang.CLI{Names: names}
		sub.before++
		sub.held = maps.Clone(r.held)
		subcommands = append(subcommands, sub.command(item.Stmts))
	}
	return onlyHelp
}

func isPattern(text string) bool { return strings.ContainsAny(text, "*?[$(`") }

func (s *script) source(node syntax.Node) string {
	return s.text[node.Pos().Offset():node.End().Offset()]
}

func (s *script) unquoted(words []*syntax.Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = shell.Word(s.text, word)
	}
	return texts
}

// words returns those of a simple command, and none for any other statement.
func (s *script) words(stmt *syntax.Stmt) []string {
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok {
		return s.unquoted(call.Args)
	}
	return nil
}
