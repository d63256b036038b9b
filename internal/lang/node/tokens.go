package node

import (
	"errors"
	"io"
	"strings"

	lexing "github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

const (
	// maxNesting is far above any real script's. Brackets below it are left as plain tokens.
	maxNesting = 200
	// maxLexErrors bounds the time for text that is no JavaScript, since each error costs a pass over the file.
	maxLexErrors = 100
)

// token is a word or a sign of a script, or a pair of brackets with all that is between them.
// Types and JSX need no grammar at this level, so TypeScript reads as JavaScript does.
type token struct {
	kind js.TokenType
	text string
	line int
	// startsLine is set if it is the first on its line.
	startsLine bool
	// inside is what its brackets hold. For a template with substitutions, that is all after its first piece.
	inside tokens
}

// tokens follow one another within one pair of brackets.
type tokens []token

// at returns a token of no kind for an index that is out of range.
func (ts tokens) at(i int) token {
	if i < 0 || i >= len(ts) {
		return token{}
	}
	return ts[i]
}

// has reports whether the tokens from an index on have these texts. That of brackets is the opening one.
func (ts tokens) has(i int, texts ...string) bool {
	for offset, text := range texts {
		if ts.at(i+offset).text != text {
			return false
		}
	}
	return true
}

// split cuts a list at its commas.
func (ts tokens) split() []tokens {
	var parts []tokens
	start := 0
	for i, t := range ts {
		if t.kind == js.CommaToken {
			parts = append(parts, ts[start:i])
			start = i + 1
		}
	}
	if start < len(ts) {
		parts = append(parts, ts[start:])
	}
	return parts
}

// maxSummary bounds the text of a condition or a handler that is searched.
const maxSummary = 600

// summary returns the start of the tokens as text, with no space but between two words.
func (ts tokens) summary() string {
	var text strings.Builder
	ts.summarize(&text)
	return text.String()
}

func (ts tokens) summarize(text *strings.Builder) {
	for i, t := range ts {
		if text.Len() > maxSummary {
			return
		}
		if t.isName() && (i == 0 || ts[i-1].kind != js.DotToken) {
			text.WriteByte(' ')
		}
		text.WriteString(t.text[:min(len(t.text), 40)])
		t.inside.summarize(text)
	}
}

func (t token) isName() bool { return js.IsIdentifierName(t.kind) }

// isLiteral reports whether the token is a string, or a template with no substitution.
func (t token) isLiteral() bool { return t.kind == js.StringToken || t.kind == js.TemplateToken }

var unescape = strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\\`, `\`, `\"`, `"`, `\'`, `'`, "\\`", "`", `\$`, `$`)

// value returns the text of a string, or of one piece of a template.
func (t token) value() string {
	end := len(t.text) - 1
	if t.kind == js.TemplateStartToken || t.kind == js.TemplateMiddleToken {
		end-- // they end in ${
	}
	if !strings.Contains(t.text, `\`) {
		return t.text[1:end]
	}
	return unescape.Replace(t.text[1:end])
}

// endsValue reports whether an expression can end with the token.
func (t token) endsValue() bool {
	switch t.kind {
	case js.StringToken, js.TemplateToken, js.TemplateStartToken, js.RegExpToken, js.PrivateIdentifierToken,
		js.OpenParenToken, js.OpenBracketToken, js.OpenBraceToken, js.IncrToken, js.DecrToken,
		js.ThisToken, js.NullToken, js.TrueToken, js.FalseToken:
		return true
	}
	return js.IsIdentifier(t.kind) || js.IsNumeric(t.kind)
}

// tokenizer nests the tokens of a lexer by their brackets.
type tokenizer struct {
	lexer  *js.Lexer
	line   int
	errors int
}

// tokenize reads as much of a script as it can.
func tokenize(text string) tokens {
	if strings.HasPrefix(text, "#!") {
		text = "//" + text
	}
	t := tokenizer{lexer: js.NewLexer(lexing.NewInputString(text)), line: 1}
	return t.read(0)
}

// read returns the tokens up to the bracket that closes them.
func (z *tokenizer) read(depth int) tokens {
	var ts tokens
	for {
		t, ok := z.next(ts)
		if !ok {
			return ts
		}
		switch t.kind {
		case js.CloseParenToken, js.CloseBracketToken, js.CloseBraceToken:
			if depth > 0 {
				return ts
			}
		case js.TemplateEndToken:
			if depth > 0 {
				return append(ts, t)
			}
		case js.OpenParenToken, js.OpenBracketToken, js.OpenBraceToken, js.TemplateStartToken:
			if depth < maxNesting {
				t.inside = z.read(depth + 1)
			}
		}
		ts = append(ts, t)
	}
}

// next returns the token after some others, passing over space, comments and what cannot be read.
func (z *tokenizer) next(before tokens) (token, bool) {
	line := z.line
	for z.errors < maxLexErrors {
		kind, text := z.lexer.Next()
		if (kind == js.DivToken || kind == js.DivEqToken) && startsValue(before, z.line > line) {
			kind, text = z.lexer.RegExp()
		}
		t := token{kind: kind, text: string(text), line: z.line, startsLine: z.line > line}
		z.line += strings.Count(t.text, "\n")
		switch kind {
		case js.WhitespaceToken, js.LineTerminatorToken, js.CommentToken, js.CommentLineTerminatorToken:
		case js.ErrorToken: // as for a decorator, or an apostrophe in JSX
			if errors.Is(z.lexer.Err(), io.EOF) {
				return token{}, false
			}
			z.errors++
		default:
			return t, true
		}
	}
	return token{}, false
}

// startsValue reports whether a slash after some tokens opens a regular expression, which a lexer cannot know.
func startsValue(before tokens, startsLine bool) bool {
	last := before.at(len(before) - 1)
	earlier := before.at(len(before) - 2)
	switch {
	case last.kind == js.OpenParenToken:
		return opensHeader(earlier)
	case last.kind == js.OpenBraceToken:
		return startsLine
	case last.kind == js.NotToken: // which after a value is TypeScript's assertion
		return last.startsLine || !earlier.endsValue()
	case last.kind == js.LtToken, earlier.kind == js.DotToken: // a closing tag, or a property
		return false
	}
	return !last.endsValue()
}

// opensHeader reports whether the parentheses after a token are followed by a statement.
func opensHeader(t token) bool {
	return t.kind == js.IfToken || t.kind == js.WhileToken || t.kind == js.ForToken || t.kind == js.SwitchToken
}
