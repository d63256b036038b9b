package outline

import "strings"

// maxDepth is well below the nesting at which any Python's parser runs out of stack.
const maxDepth = 30

// parser has a method for each part of the grammar, which passes over that part or fails.
type parser struct {
	scanner
	depth      int
	inClass    bool
	inFunction bool
	file       File
	// filed is how many of the words are in file.
	filed int
}

// accept passes over the token if it is a symbol.
func (p *parser) accept(symbol string) bool {
	if p.symbol != symbol {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(symbol string) { p.require(p.accept(symbol)) }

func (p *parser) name() {
	p.require(p.kind == name)
	p.advance()
}

func (p *parser) dottedName() {
	p.name()
	for p.accept(".") {
		p.name()
	}
}

// commas passes over one item or more, with commas between them.
func (p *parser) commas(item func()) {
	item()
	for p.accept(",") {
		item()
	}
}

func (p *parser) statement() {
	indent := p.indent
	// continues passes over the keyword of a further clause of this statement.
	continues := func(keyword string) bool { return p.indent == indent && p.accept(keyword) }
	for continues("@") {
		p.decorator()
		isAsync := strings.HasPrefix(p.source[p.start:], "async def ")
		p.require(p.indent == indent && (p.symbol == "@" || p.symbol == "def" || p.symbol == "class" || isAsync))
	}
	if p.accept("async") {
		p.require(p.symbol == "def" || p.symbol == "for" || p.symbol == "with")
	}
	switch {
	case p.accept("def"):
		p.function()
		return
	case p.accept("class"):
		p.classDefinition()
		return
	case p.accept("with"):
		p.commas(p.withItem)
		p.block()
		return
	case p.accept("try"):
		p.try(continues)
		return
	case p.accept("if"):
		p.condition()
		for continues("elif") {
			p.condition()
		}
	case p.accept("while"):
		p.condition()
	case p.accept("for"):
		p.loopTargets()
		p.expressions()
		p.block()
	default:
		p.simpleStatements()
		return
	}
	if continues("else") {
		p.block()
	}
}

func (p *parser) condition() {
	p.expression()
	p.block()
}

func (p *parser) block() { p.blockOf(p.statement) }

// blockOf passes over a colon and what it governs. It calls statement for each that is indented below it.
func (p *parser) blockOf(statement func()) {
	p.expect(":")
	if p.kind != newline {
		p.simpleStatements()
		return
	}
	outer := p.indent
	p.advance()
	inner := p.indent
	p.depth++
	p.require(p.kind != end && len(inner) > len(outer) && strings.HasPrefix(inner, outer) && p.depth < maxDepth)
	for p.kind != end && p.indent == inner {
		statement()
	}
	p.require(p.kind == end || strings.HasPrefix(outer, p.indent))
	p.depth--
}

func (p *parser) decorator() {
	p.dottedName()
	if p.accept("(") {
		p.arguments(true)
	}
	p.endLine()
}

func (p *parser) endLine() {
	p.require(p.kind == newline)
	p.advance()
}

func (p *parser) function() {
	f := Function{Name: p.token(), IsMethod: p.inClass}
	p.require(p.kind == name)
	p.scan() // which keeps the name out of the words
	p.expect("(")
	p.parameters(")")
	p.expect(")")
	if p.accept("->") {
		p.expression()
	}
	if p.inFunction {
		p.block()
		return
	}
	p.inFunction = true
	p.blockOf(func() { f.Body = append(f.Body, p.described()) })
	p.inFunction = false
	p.file.Functions = append(p.file.Functions, f)
}

// described passes over a statement, and returns it.
func (p *parser) described() Statement {
	start := p.start
	words := p.lastWords
	first := p.line - strings.Count(p.token(), "\n")
	p.statement()
	if p.failed {
		return Statement{}
	}
	p.file.Words = append(p.file.Words, p.words[p.filed:words]...)
	p.filed = p.lastWords
	return Statement{
		First: first,
		Last:  p.lastLine,
		Text:  p.source[start:p.lastEnd],
		Words: p.words[words:p.lastWords],
	}
}

func (p *parser) classDefinition() {
	outer := p.inClass
	p.inClass = true
	p.name()
	if p.accept("(") {
		p.arguments(false)
	}
	p.block()
	p.inClass = outer
}

func (p *parser) withItem() {
	p.expression()
	if p.accept("as") {
		p.require(p.primary().isTarget())
	}
}

func (p *parser) try(continues func(keyword string) bool) {
	p.block()
	handles := false
	for continues("except") {
		handles = true
		if p.symbol != ":" {
			p.expression()
			p.alias()
		}
		p.block()
	}
	if handles && continues("else") {
		p.block()
	}
	if continues("finally") {
		p.block()
	} else {
		p.require(handles)
	}
}

func (p *parser) alias() {
	if p.accept("as") {
		p.name()
	}
}

func (p *parser) simpleStatements() {
	p.simpleStatement()
	for p.accept(";") && p.kind != newline {
		p.simpleStatement()
	}
	p.endLine()
}

func (p *parser) simpleStatement() {
	switch {
	case p.accept("pass"), p.accept("break"), p.accept("continue"):
	case p.accept("return"):
		if !p.atListEnd() {
			p.expressions()
		}
	case p.accept("raise"):
		if !p.atListEnd() {
			p.oneOrTwo("from")
		}
	case p.accept("assert"):
		p.oneOrTwo(",")
	case p.accept("del"):
		p.commas(func() { p.require(p.primary() == single) })
	case p.accept("global"), p.accept("nonlocal"):
		p.commas(p.name)
	case p.accept("import"):
		p.commas(func() {
			p.dottedName()
			p.alias()
		})
	case p.accept("from"):
		p.importFrom()
	default:
		p.assignment()
	}
}

func (p *parser) oneOrTwo(between string) {
	p.expression()
	if p.accept(between) {
		p.expression()
	}
}

func (p *parser) importFrom() {
	isRelative := false
	for p.accept(".") {
		isRelative = true
	}
	if p.kind == name || !isRelative {
		p.dottedName()
	}
	p.expect("import")
	if p.accept("*") {
		return
	}
	inBrackets := p.accept("(")
	for {
		p.name()
		p.alias()
		if !p.accept(",") || inBrackets && p.symbol == ")" {
			break
		}
	}
	if inBrackets {
		p.expect(")")
	}
}

// assignment also passes over an expression by itself.
func (p *parser) assignment() {
	left := p.value()
	switch p.symbol {
	case "+=", "-=", "*=", "/=", "//=", "%=", "**=", "@=", "&=", "|=", "^=", "<<=", ">>=":
		p.require(left == single)
		p.advance()
		p.expressions()
	case ":":
		p.require(left == single)
		p.advance()
		p.oneOrTwo("=")
	default:
		for p.accept("=") {
			p.require(left.isTarget())
			left = p.value()
		}
	}
}
