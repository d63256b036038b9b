package outline

import (
	"slices"
	"strings"
)

// shape says whether an expression can be assigned to.
type shape int

const (
	other shape = iota
	// single is a name, an attribute or a subscript.
	single
	// several is a tuple or a list of targets.
	several
)

func (s shape) isTarget() bool { return s != other }

// value passes over either side of an assignment.
func (p *parser) value() shape {
	if !p.accept("yield") {
		return p.list(p.expression, true)
	}
	if p.accept("from") {
		p.expression()
	} else if !p.atListEnd() {
		p.expressions()
	}
	return other
}

func (p *parser) expressions() { p.list(p.expression, false) }

func (p *parser) loopTargets() {
	p.require(p.list(p.primary, true).isTarget())
	p.expect("in")
}

// list passes over an item, or a tuple of them with no brackets.
func (p *parser) list(item func() shape, mayUnpack bool) shape {
	first, unpacks := p.element(item, mayUnpack)
	if p.symbol != "," {
		p.require(!unpacks)
		return first
	}
	return p.restOfList(first, item, mayUnpack)
}

func (p *parser) restOfList(first shape, item func() shape, mayUnpack bool) shape {
	isTarget := first.isTarget()
	for p.accept(",") && !p.atListEnd() {
		next, _ := p.element(item, mayUnpack)
		isTarget = isTarget && next.isTarget()
	}
	if isTarget {
		return several
	}
	return other
}

func (p *parser) element(item func() shape, mayUnpack bool) (_ shape, unpacks bool) {
	if mayUnpack && p.accept("*") {
		return p.primary(), true
	}
	return item(), false
}

func (p *parser) atListEnd() bool {
	switch p.symbol {
	case ")", "]", "}", "=", ":", ";", "in":
		return true
	}
	return p.kind == newline
}

func (p *parser) expression() shape {
	p.depth++
	p.require(p.depth < maxDepth)
	result := other
	if p.accept("lambda") {
		p.parameters(":")
		p.expect(":")
		p.expression()
	} else {
		result = p.disjunction()
		if p.accept("if") {
			p.disjunction()
			p.expect("else")
			p.expression()
			result = other
		}
	}
	p.depth--
	return result
}

// disjunction passes over operands and operators. Which binds tighter does not bear on whether they parse.
func (p *parser) disjunction() shape {
	result := p.operand(true)
	for {
		switch p.symbol {
		case "and", "or":
			p.advance()
			p.operand(true)
		case "is":
			p.advance()
			p.accept("not")
			p.operand(false)
		case "not":
			p.advance()
			p.expect("in")
			p.operand(false)
		case "in", "==", "!=", "<", "<=", ">", ">=",
			"+", "-", "*", "/", "//", "%", "**", "@", "&", "|", "^", "<<", ">>":
			p.advance()
			p.operand(false)
		default:
			return result
		}
		result = other
	}
}

func (p *parser) operand(mayNegate bool) shape {
	start := p.start
	if mayNegate {
		p.accept("not")
	}
	if p.symbol == "-" || p.symbol == "+" || p.symbol == "~" {
		p.advance()
	}
	p.accept("await")
	if p.start == start {
		return p.primary()
	}
	p.primary()
	return other
}

func (p *parser) primary() shape {
	result := p.atom()
	for {
		switch {
		case p.accept("."):
			p.name()
			result = single
		case p.accept("["):
			p.commas(p.slice)
			p.expect("]")
			result = single
		case p.accept("("):
			p.arguments(true)
			result = other
		default:
			return result
		}
	}
}

func (p *parser) slice() {
	if p.symbol != ":" {
		p.expression()
	}
	for range 2 {
		if p.accept(":") && p.symbol != ":" && p.symbol != "," && p.symbol != "]" {
			p.expression()
		}
	}
}

func (p *parser) atom() shape {
	switch kind := p.kind; {
	case kind == name:
		p.advance()
		return single
	case kind == number:
		p.advance()
	case kind == text, kind == binary:
		for p.kind == kind {
			p.advance()
		}
	case p.accept("("):
		return p.display(")")
	case p.accept("["):
		return p.display("]")
	case p.accept("{"):
		p.display("}")
	default:
		p.require(p.accept("None") || p.accept("True") || p.accept("False") || p.accept("..."))
	}
	return other
}

// display passes over what follows an opening bracket.
func (p *parser) display(closing string) shape {
	p.depth++
	p.require(p.depth < maxDepth)
	result := other
	if p.symbol != closing {
		result = p.contents(closing)
	}
	p.expect(closing)
	p.depth--
	return result
}

func (p *parser) contents(closing string) shape {
	if closing == "}" && p.symbol == "**" {
		p.entry()
		p.restOfList(other, p.entry, false)
		return other
	}
	first, unpacks := p.element(p.expression, true)
	switch {
	case closing == "}" && !unpacks && p.accept(":"):
		p.expression()
		if !p.comprehension() {
			p.restOfList(other, p.entry, false)
		}
	case !unpacks && p.comprehension():
	case closing == ")" && p.symbol != ",":
		p.require(!unpacks)
	default:
		return p.restOfList(first, p.expression, true)
	}
	return other
}

// entry passes over one of a dictionary.
func (p *parser) entry() shape {
	if p.accept("**") {
		p.primary()
		return other
	}
	p.expression()
	p.expect(":")
	p.expression()
	return other
}

// comprehension passes over the clauses of one, and reports whether there were any.
func (p *parser) comprehension() (found bool) {
	for p.symbol == "for" || p.accept("async") {
		found = true
		p.expect("for")
		p.loopTargets()
		p.disjunction()
		for p.accept("if") {
			p.disjunction()
		}
	}
	return found
}

// arguments passes over what follows the opening bracket of a call.
func (p *parser) arguments(mayGenerate bool) {
	var keywords []string
	unpacked := false
	for first := true; p.symbol != ")"; first = false {
		start := p.start
		word := p.token()
		switch {
		case p.accept("**"):
			unpacked = true
			p.expression()
		case p.accept("*"):
			p.require(!unpacked)
			p.expression()
		case p.expression() == single && p.symbol == "=":
			isName := strings.TrimRight(p.source[start:p.start], " ") == word
			p.require(isName && !slices.Contains(keywords, word))
			keywords = append(keywords, word)
			p.advance()
			p.expression()
		case first && mayGenerate && p.comprehension():
			p.require(p.symbol == ")")
		default:
			p.require(keywords == nil && !unpacked)
		}
		if !p.accept(",") {
			break
		}
	}
	p.expect(")")
}

// parameters passes over those of a function, up to ")", or of a lambda, up to ":".
func (p *parser) parameters(closing string) {
	parameter := func() {
		p.name()
		if closing == ")" && p.accept(":") {
			p.expression()
		}
	}
	var starred, defaulted bool
	for p.symbol != closing {
		switch {
		case p.accept("**"):
			parameter()
			p.accept(",")
			return
		case !starred && p.accept("*"):
			starred = true
			if p.accept(",") {
				p.require(p.kind == name)
				continue
			}
			parameter()
		default:
			parameter()
			if p.accept("=") {
				defaulted = true
				p.expression()
			} else {
				p.require(starred || !defaulted)
			}
		}
		if !p.accept(",") {
			return
		}
	}
}
