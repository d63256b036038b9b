package outline

import "strings"

type tokenKind int

const (
	end tokenKind = iota
	newline
	name
	// symbol is a keyword, an operator or a bracket.
	symbol
	number
	text
	binary
)

// scanner has one token at a time. Once it has failed, that is always the end.
type scanner struct {
	source string
	// start and next are the offsets of the token and of what follows it. line is the line of next.
	start, next int
	line        int
	kind        tokenKind
	// symbol is the token if it is of that kind, and otherwise "".
	symbol string
	// indent is that of the logical line. The one before it ended at lastLine, lastEnd and lastWords.
	indent    string
	lastLine  int
	lastEnd   int
	lastWords int
	brackets  int
	// words are the names and keywords before the token.
	words  []string
	failed bool
}

// require gives up on the file unless something holds.
func (s *scanner) require(holds bool) {
	if !holds {
		s.failed = true
		s.kind = end
		s.symbol = ""
	}
}

func (s *scanner) token() string { return s.source[s.start:s.next] }

// at returns the byte at an offset, or 0 past the end.
func (s *scanner) at(offset int) byte {
	if offset >= len(s.source) {
		return 0
	}
	return s.source[offset]
}

func (s *scanner) skip(holds func(byte) bool) {
	for holds(s.at(s.next)) {
		s.next++
	}
}

func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '_' }
func isInName(c byte) bool { return isLetter(c) || isDigit(c) }
func isQuote(c byte) bool  { return c == '"' || c == '\'' }

func (s *scanner) skipBlanksAndComment() {
	s.skip(isBlank)
	if s.at(s.next) == '#' {
		s.skip(func(c byte) bool { return c != '\n' && c != 0 })
	}
}

// startLine moves to the first token of the next line that has one.
func (s *scanner) startLine() {
	for {
		from := s.next
		s.skipBlanksAndComment()
		if s.at(s.next) != '\n' {
			s.indent = s.source[from:s.next]
			break
		}
		s.next++
		s.line++
	}
	s.require(s.at(s.next) != '\\')
	s.scan()
}

// advance moves to the next token.
func (s *scanner) advance() {
	if s.kind == name || s.kind == symbol && isLetter(s.symbol[0]) {
		s.words = append(s.words, s.token())
	}
	if s.kind == newline {
		s.startLine()
	} else {
		s.scan()
	}
}

// skipGap passes over all between two tokens of a logical line.
func (s *scanner) skipGap() {
	for {
		s.skipBlanksAndComment()
		switch c := s.at(s.next); {
		case c == '\n' && s.brackets > 0:
			s.next++
		case c == '\\' && s.at(s.next+1) == '\n':
			s.next += 2
			s.skip(isBlank)
			s.require(!strings.ContainsRune("\n#\x00", rune(s.at(s.next))))
		default:
			return
		}
		s.line++
	}
}

func (s *scanner) scan() {
	s.skipGap()
	s.start = s.next
	s.symbol = ""
	switch c := s.at(s.next); {
	case c == 0 || s.failed:
		s.kind = end
	case c == '\n':
		s.kind = newline
		s.next++
		s.lastLine = s.line
		s.lastEnd = s.next
		s.lastWords = len(s.words)
		s.line++
	case isLetter(c) || isQuote(c):
		s.scanWord()
	case isDigit(c) || c == '.' && isDigit(s.at(s.next+1)):
		s.scanNumber()
	default:
		s.scanOperator(c)
	}
}

func (s *scanner) scanWord() {
	s.skip(isInName)
	switch word := s.token(); {
	case isQuote(s.at(s.next)):
		s.scanString(strings.ToLower(word))
	case isKeyword(word):
		s.kind = symbol
		s.symbol = word
	default:
		s.kind = name
	}
}

func isKeyword(word string) bool {
	switch word {
	case "False", "None", "True", "and", "as", "assert", "async", "await", "break", "class", "continue", "def", "del",
		"elif", "else", "except", "finally", "for", "from", "global", "if", "import", "in", "is", "lambda", "nonlocal",
		"not", "or", "pass", "raise", "return", "try", "while", "with", "yield", "__debug__", "__peg_parser__":
		return true
	}
	return false
}

// scanOperator makes a symbol of any other byte too, which the parser then has no use for.
func (s *scanner) scanOperator(c byte) {
	s.next++
	switch c {
	case '(', '[', '{':
		s.brackets++
	case ')', ']', '}':
		s.brackets--
	case '.':
		if strings.HasPrefix(s.source[s.next:], "..") {
			s.next += 2
		}
	case '*', '/', '<', '>':
		s.take(c)
		s.take('=')
	case '-':
		if !s.take('>') {
			s.take('=')
		}
	case '+', '%', '&', '|', '^', '@', '=', '!':
		s.take('=')
	}
	s.kind = symbol
	s.symbol = s.token()
}

// take passes over the next byte if it is c.
func (s *scanner) take(c byte) bool {
	if s.at(s.next) != c {
		return false
	}
	s.next++
	return true
}
