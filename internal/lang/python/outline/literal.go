package outline

import (
	"strconv"
	"strings"
	"unicode"
)

// maxNumber is far below the 4300 digits that Python refuses.
const maxNumber = 100

func (s *scanner) scanNumber() {
	s.kind = number
	s.skip(isInName)
	if s.take('.') {
		s.skip(isInName)
	}
	if last := s.at(s.next - 1); (last == 'e' || last == 'E') && (s.take('-') || s.take('+')) {
		s.skip(isInName)
	}
	s.require(len(s.token()) < maxNumber && isNumber(s.token()))
}

// isNumber leans on Go's syntax, which differs only in having 0777 and hexadecimal fractions.
func isNumber(token string) bool {
	isDecimal := !strings.ContainsAny(token, "xXoObB")
	if isDecimal && strings.ContainsAny(token, ".eEj") {
		_, err := strconv.ParseFloat(strings.TrimSuffix(token, "j"), 64)
		return err == nil
	}
	_, err := strconv.ParseUint(token, 0, 64)
	return err == nil && (!isDecimal || token[0] != '0' || token == "0")
}

// scanString starts at the opening quote.
func (s *scanner) scanString(prefix string) {
	s.kind = text
	body := s.scanQuoted()
	switch prefix {
	case "r":
	case "", "u":
		s.require(hasSoundEscapes(body))
	case "b", "br", "rb":
		s.kind = binary
		isASCII := !strings.ContainsFunc(body, func(r rune) bool { return r > unicode.MaxASCII })
		s.require(isASCII && (prefix != "b" || hasSoundEscapes(body)))
	case "f", "fr", "rf":
		s.require(prefix != "f" || hasSoundEscapes(body))
		s.formatted(body)
	default:
		s.require(false)
	}
	s.require(!s.failed)
}

// scanQuoted returns what is between the quotes.
func (s *scanner) scanQuoted() string {
	quote := s.source[s.next : s.next+1]
	if s.at(s.next+1) == quote[0] && s.at(s.next+2) == quote[0] {
		quote = s.source[s.next : s.next+3]
	}
	from := s.next + len(quote)
	for i := from; i < len(s.source); i++ {
		switch c := s.source[i]; {
		case c == '\\':
			i++
		case c == '\n' && len(quote) == 1:
			s.require(false)
			return ""
		case c == quote[0] && strings.HasPrefix(s.source[i:], quote):
			s.next = i + len(quote)
			s.line += strings.Count(s.source[from:i], "\n")
			return s.source[from:i]
		}
	}
	s.require(false)
	return ""
}

// hasSoundEscapes reports whether each escape that has a form keeps to it. Python lets an unknown one be.
func hasSoundEscapes(body string) bool {
	for {
		at := strings.IndexByte(body, '\\')
		if at < 0 {
			return true
		}
		if strings.IndexByte("xuUN", body[at+1]) >= 0 {
			if _, _, _, err := strconv.UnquoteChar(body[at:], 0); err != nil {
				return false
			}
		}
		body = body[at+2:]
	}
}

// formatted checks the body of an f-string.
func (s *scanner) formatted(body string) {
	for !s.failed {
		at := strings.IndexAny(body, "{}")
		if at < 0 {
			return
		}
		s.require(!strings.HasSuffix(body[:at], `\`))
		body = body[at:]
		if strings.HasPrefix(body, "{{") || strings.HasPrefix(body, "}}") {
			body = body[2:]
		} else {
			body = s.field(body, true)
		}
	}
}

// field checks the {field} that body starts with, and returns what follows it.
func (s *scanner) field(body string, mayNest bool) string {
	p := parser{scanner: scanner{source: body, words: s.words}}
	p.scan()
	p.expect("{")
	p.disjunction()
	if p.accept("if") {
		p.disjunction()
		p.expect("else")
		p.expression()
	}
	s.words = p.words
	code := body[:p.start]
	// A comment would have run on to the end of the line.
	s.require(!p.failed && !strings.ContainsAny(code, "\\\n") && !strings.Contains(code, "lambda"))
	rest := strings.TrimPrefix(body[p.start:], "=")
	if len(rest) > 1 && rest[0] == '!' && strings.IndexByte("rsa", rest[1]) >= 0 {
		rest = rest[2:]
	}
	if strings.HasPrefix(rest, ":") {
		rest = s.format(rest, mayNest)
	}
	rest, closed := strings.CutPrefix(rest, "}")
	s.require(closed)
	return rest
}

// format passes over the part of a field from its colon on.
func (s *scanner) format(body string, mayNest bool) string {
	for !s.failed {
		at := strings.IndexAny(body, "{}\\\n'\"")
		if at < 0 || body[at] != '{' {
			return body[max(at, 0):]
		}
		if !mayNest || strings.HasPrefix(body[at:], "{{") {
			break
		}
		body = s.field(body[at:], false)
	}
	return ""
}
