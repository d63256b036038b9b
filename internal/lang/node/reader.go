package node

import (
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/runs"
	"skill-publish-verify/internal/sys/lazy"
)

// reader goes through the tokens of one script.
type reader struct {
	imports   []lang.Import
	variables []lang.Variable
	programs  runs.Recorder
	// bindings has what the script takes from child_process: a function's name, or "" for the whole module.
	bindings map[string]string
}

// place is what surrounds a token.
type place struct {
	runs.Context
	// deferred is set inside a function or under a condition.
	deferred bool
	scope    *scope
}

func read(text string) *lang.Source {
	r := reader{bindings: map[string]string{}}
	r.walk(tokenize(text), place{})
	return &lang.Source{Imports: r.imports, Variables: r.variables, Programs: r.programs.Programs()}
}

// cursor is how far a walk is through some tokens.
type cursor struct {
	tokens
	// start is the index at which the statement, or the item of a list, began.
	start int
	// outer is the place of all the tokens, here is that of the current one, and branch that of the last "if".
	outer, here, branch place
}

func (r *reader) walk(ts tokens, at place) {
	at.scope = &scope{outer: at.scope}
	c := cursor{tokens: ts, outer: at, here: at, branch: at}
	for i, t := range ts {
		if ts.startsStatement(i) {
			c.start = i
			c.here = c.outer
		}
		c.here.Line = t.line
		if t.isName() {
			r.readImport(ts, i, c.here)
			r.readVariable(ts, i)
			r.readCall(ts, i, c.here)
		}
		if t.inside != nil {
			r.readNames(ts, i)
			r.walk(t.inside, c.placeInside(i))
		}
		if t.kind == js.EqToken {
			r.readAssignment(ts, i, c.here)
		}
		c.pass(i)
	}
}

// startsStatement reports whether a token begins a statement or an item of a list, also after a semicolon left out.
func (ts tokens) startsStatement(i int) bool {
	t := ts[i]
	last := ts.at(i - 1)
	switch {
	case last.kind == js.SemicolonToken, last.kind == js.CommaToken:
		return true
	case !t.isName(), t.kind == js.AsToken, t.kind == js.FromToken:
		return false
	case last.kind == js.OpenParenToken && opensHeader(ts.at(i-2)):
		return false
	}
	return last.kind == js.OpenBraceToken || t.startsLine && last.endsValue()
}

// statementEnd returns the index after the statement that a token is in.
func (ts tokens) statementEnd(i int) int {
	const maxTokens = 200
	end := i + 1
	for end < min(len(ts), i+maxTokens) && !ts.startsStatement(end) {
		end++
	}
	return min(end, len(ts))
}

// pass takes in how a token changes the place of the rest of its statement.
func (c *cursor) pass(i int) {
	t := c.at(i)
	switch t.kind {
	case js.OpenParenToken:
		if opensHeader(c.at(i - 1)) {
			c.here.enterCondition(t.inside)
		}
		if c.at(i-1).kind == js.IfToken {
			c.branch = c.here
		}
	case js.ElseToken:
		c.here = c.branch
	case js.CatchToken, js.OrToken, js.NullishToken:
		c.here.deferred = true
		c.here.Alternative = true
	case js.QuestionToken, js.AndToken:
		if c.at(i+1).kind != js.ColonToken {
			c.here.enterCondition(c.tokens[max(c.start, i-10):i])
		}
	case js.ArrowToken:
		parameters := c.parametersBefore(i)
		c.here.enterFunction(c.assignedName(parameters), c.at(parameters))
	}
}

// placeInside returns the place of what is between a pair of brackets.
func (c *cursor) placeInside(i int) place {
	inside := c.here
	if c.at(i).kind != js.OpenBraceToken || c.at(i-1).kind == js.ArrowToken {
		return inside
	}
	if c.at(i-1).kind == js.TryToken {
		if c.at(i+1).kind == js.CatchToken {
			inside.Handled = true
			inside.Optional = inside.Optional || !givesUp(c.tokens[i+1:c.statementEnd(i+1)])
		}
		return inside
	}
	parameters := c.parametersBefore(i)
	name := c.at(parameters - 1)
	switch {
	case c.at(parameters).kind != js.OpenParenToken:
	case name.kind == js.FunctionToken:
		inside.enterFunction(c.assignedName(parameters-1), c.at(parameters))
	case name.text == "constructor", name.kind == js.GtToken: // the name of a generic function is further back
		inside.enterFunction("", c.at(parameters))
	case js.IsIdentifier(name.kind):
		inside.enterFunction(name.text, c.at(parameters))
	}
	return inside
}

// parametersBefore returns the index of what would be the parameters of a function whose body or arrow is at i.
// A return type may stand between.
func (c *cursor) parametersBefore(i int) int {
	const maxTypeTokens = 20
	for at := i - 2; at >= max(0, i-maxTypeTokens) && c.at(at).kind != js.SemicolonToken; at-- {
		if c.at(at+1).kind == js.OpenParenToken || c.at(at+1).kind == js.EqToken {
			break
		}
		if c.at(at).kind == js.OpenParenToken && c.at(at+1).kind == js.ColonToken {
			return at
		}
	}
	return i - 1
}

// assignedName returns the variable or the key that is given the function which starts at i, or "".
func (c *cursor) assignedName(i int) string {
	if c.at(i-1).kind == js.AsyncToken {
		i--
	}
	if sign := c.at(i - 1).kind; (sign == js.EqToken || sign == js.ColonToken) && js.IsIdentifier(c.at(i-2).kind) {
		return c.at(i - 2).text
	}
	return ""
}

func (p *place) enterCondition(condition tokens) {
	p.deferred = true
	p.Alternative = p.Alternative || runs.ChoosesBySystem(condition.summary())
}

// enterFunction takes a function with no name for a callback, which runs as a part of what it is in.
func (p *place) enterFunction(name string, parameters token) {
	p.deferred = true
	p.scope = &scope{outer: p.scope}
	list := parameters.inside
	if parameters.isName() {
		list = tokens{parameters}
	}
	for _, parameter := range list.split() {
		p.scope.set(parameter.at(0).text, unknown)
	}
	if name != "" {
		p.Context = runs.Context{Function: name}
		p.scope.set(list.at(0).text, value{words: []string{runs.Parameter}})
	}
}

var ending = lazy.Regexp(`\b(?:throw\b|(?:reject|die|fail|fatal)\(|exit\((?:[^0]|$)|exitCode=[^0])`)

// givesUp reports whether a handler ends the script, or passes the failure on.
func givesUp(handler tokens) bool { return ending().MatchString(handler.summary()) }

// readVariable reads process.env.NAME and process.env["NAME"].
func (r *reader) readVariable(ts tokens, i int) {
	if !ts.has(i, "process", ".", "env") {
		return
	}
	name := ""
	end := i + 4
	switch next := ts.at(i + 3); {
	case next.kind == js.DotToken, next.kind == js.OptChainToken:
		name = ts.at(end).text
		end++
	case next.kind == js.OpenBracketToken && len(next.inside) == 1 && next.inside[0].isLiteral():
		name = next.inside[0].value()
	}
	if name == "" || name != strings.ToUpper(name) {
		return
	}
	set := ts.at(end).kind == js.EqToken
	r.variables = append(r.variables, lang.Variable{Name: name, Line: ts[i].line, Set: set})
	if set && name == "PATH" {
		r.programs.ChangePath()
	}
}
