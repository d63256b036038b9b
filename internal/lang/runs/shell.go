package runs

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

// Script records what a file of shell runs. One that cannot be parsed shows nothing.
func (r *Recorder) Script(text string) { r.readShell(text, Context{}) }

// Line records what a string runs when it is handed to a shell. All its calls get the line of at.
func (r *Recorder) Line(text string, at Context) {
	if strings.HasPrefix(text, Parameter) {
		r.relays = append(r.relays, relay{line: text, at: at})
		text = Unknown + strings.TrimPrefix(text, Parameter)
	}
	if r.depth < maxDepth {
		r.depth++
		r.readShell(text, at)
		r.depth--
	}
}

func (r *Recorder) readShell(text string, at Context) {
	file, err := shell.Tree(text)
	if err != nil {
		return
	}
	s := shellReader{Recorder: r, text: text, ownLines: at.Line == 0, values: map[string][]string{}}
	syntax.Walk(file, s.readData)
	s.statements(file.Stmts, at)
}

// shellReader walks one syntax tree, and keeps the context of each command.
type shellReader struct {
	*Recorder
	text     string
	ownLines bool
	// values has all that is assigned to each variable.
	values map[string][]string
}

// readData takes in the variables, and the words that a loop or a list holds.
func (s *shellReader) readData(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Assign:
		if node.Name == nil || node.Naked {
			break
		}
		value := s.word(node.Value)
		s.values[node.Name.Value] = append(s.values[node.Name.Value], value)
		s.names(value)
		if node.Name.Value == "PATH" {
			s.ChangePath()
		}
	case *syntax.ArrayElem:
		s.names(s.word(node.Value))
	case *syntax.WordIter:
		s.values[node.Name.Value] = append(s.values[node.Name.Value], Unknown)
		for _, item := range node.Items {
			s.names(s.word(item))
		}
	}
	return true
}

// names records the words of a list, also where each is paired with its package, as in "rg:ripgrep".
func (s *shellReader) names(list string) {
	for word := range strings.FieldsFuncSeq(list, func(r rune) bool { return strings.ContainsRune(" \t\n:,|", r) }) {
		s.Name(word)
	}
}

func (s *shellReader) statements(list []*syntax.Stmt, at Context) {
	for i, statement := range list {
		if i+1 < len(list) && s.readsStatus(list[i+1]) {
			s.walk(statement, at.tested())
		} else {
			s.walk(statement, at)
		}
		// What follows is never run, and may be data.
		if call, ok := statement.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 && call.Args[0].Lit() == "exit" {
			return
		}
	}
}

// readsStatus reports whether a statement branches on the status of the one before it.
func (s *shellReader) readsStatus(statement *syntax.Stmt) bool {
	clause, ok := statement.Cmd.(*syntax.IfClause)
	return ok && len(clause.Cond) > 0 && strings.Contains(s.endOf(clause.Cond[0]), "$?") &&
		!slices.ContainsFunc(clause.Then, givesUp)
}

func (s *shellReader) walk(root syntax.Node, at Context) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			s.function(node, at)
		case *syntax.IfClause:
			s.branches(node, at)
		case *syntax.WhileClause:
			s.statements(node.Cond, at.tested())
			s.statements(node.Do, at)
		case *syntax.Block:
			s.statements(node.Stmts, at)
		case *syntax.CaseClause:
			s.cases(node, at)
		case *syntax.BinaryCmd:
			return !s.andOr(node, at)
		case *syntax.CallExpr:
			s.call(node, at)
			return true
		case *syntax.UnaryTest:
			if word, ok := node.X.(*syntax.Word); ok {
				s.testFile(node.Op.String(), s.word(word))
			}
			return true
		default:
			return true
		}
		return false
	})
}

func (s *shellReader) function(node *syntax.FuncDecl, at Context) {
	if node.Name != nil {
		at.Function = node.Name.Value
		s.found.Functions = append(s.found.Functions, at.Function)
	}
	s.walk(node.Body, at)
}

func (s *shellReader) branches(clause *syntax.IfClause, at Context) {
	for ; clause != nil; clause = clause.Else {
		s.statements(clause.Cond, at.tested())
		at.Alternative = at.Alternative || slices.ContainsFunc(clause.Cond, func(c *syntax.Stmt) bool {
			return s.choosesBySystem(c)
		})
		s.statements(clause.Then, at)
	}
}

func (s *shellReader) cases(clause *syntax.CaseClause, at Context) {
	s.walk(clause.Word, at)
	at.Alternative = at.Alternative || s.choosesBySystem(clause.Word)
	for _, item := range clause.Items {
		inside := at
		inside.Alternative = at.Alternative || slices.ContainsFunc(item.Patterns, func(p *syntax.Word) bool {
			return s.choosesBySystem(p)
		})
		s.statements(item.Stmts, inside)
	}
}

// andOr reads "a && b" or "a || b", and reports false for a pipe.
func (s *shellReader) andOr(node *syntax.BinaryCmd, at Context) bool {
	if node.Op != syntax.AndStmt && node.Op != syntax.OrStmt {
		return false
	}
	left := at
	left.Handled = true
	right := at
	if node.Op == syntax.OrStmt {
		left.Optional = at.Optional || !givesUp(node.Y)
		right.Alternative = true
	} else {
		right.Alternative = at.Alternative || s.choosesBySystem(node.X)
	}
	s.walk(node.X, left)
	s.walk(node.Y, right)
	return true
}

var endsScript = lazy.Regexp(`^(?:exit|die|fail|fatal|abort|error_exit)$`)

// givesUp reports whether a fallback ends the script, or its function, with a failure.
func givesUp(fallback *syntax.Stmt) bool {
	switch command := fallback.Cmd.(type) {
	case *syntax.Block:
		return slices.ContainsFunc(command.Stmts, givesUp)
	case *syntax.CallExpr:
		if len(command.Args) == 0 || len(command.Args) > 1 && command.Args[1].Lit() == "0" {
			return false
		}
		name := command.Args[0].Lit()
		return name == "return" && len(command.Args) > 1 || endsScript().MatchString(name)
	}
	return false
}

// maxCondition bounds the text that is searched, since each link of a long chain has all those before it on its left.
const maxCondition = 300

func (s *shellReader) choosesBySystem(node syntax.Node) bool { return ChoosesBySystem(s.endOf(node)) }

// endOf returns the last of a node's text.
func (s *shellReader) endOf(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(s.text))
	start := max(int(node.Pos().Offset()), end-maxCondition)
	return s.text[min(start, end):end]
}

func (s *shellReader) word(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	return shell.Word(s.text, word)
}
