package secret

import (
	"encoding/hex"
	"html"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// escaping is a way to write characters. Programs differ in which characters they
// escape and how, so a text is unescaped and then searched, rather than searched for each spelling.
type escaping struct {
	// lead is the byte that its escapes begin with.
	lead byte
	// read returns what the escape at text[at] stands for, and its size, which is 0 if there is none.
	read func(text string, at int) (plain string, size int)
	// forms write it. The first is the one to assume if none gives the very spelling that was found.
	forms []Form
}

// escapings are in the order in which they usually lie, from the outside in.
var escapings = []escaping{
	{'\\', readBackslash, []Form{JSON, Repr, ShellDouble, ShellWord}},
	{'\'', readShellQuote, []Form{ShellSingle}},
	{'&', readEntity, []Form{HTML}},
	{'+', func(string, int) (string, int) { return " ", 1 }, []Form{Plus}},
	{'%', readPercent, []Form{URL}},
	{'\n', readWrap, nil},
}

// view is a text with one escaping undone.
type view struct {
	text    string
	escapes []escape
}

// escape has the place of an escape in the source, and of what it stands for in the view.
type escape struct{ source, plain extent }

type extent struct{ start, end int }

func (e escaping) undo(source string) view {
	var v view
	var text strings.Builder
	copied := 0
	for at := 0; ; {
		skip := strings.IndexByte(source[at:], e.lead)
		if skip < 0 {
			break
		}
		at += skip
		plain, size := e.read(source, at)
		if size == 0 {
			at++
			continue
		}
		text.WriteString(source[copied:at])
		v.escapes = append(v.escapes, escape{extent{at, at + size}, extent{text.Len(), text.Len() + len(plain)}})
		text.WriteString(plain)
		at += size
		copied = at
	}
	if len(v.escapes) > 0 {
		text.WriteString(source[copied:])
		v.text = text.String()
	}
	return v
}

// inSource returns where a piece of the view stands in its source.
func (v view) inSource(piece extent) extent {
	return extent{v.sourceOfByte(piece.start).start, v.sourceOfByte(piece.end - 1).end}
}

func (v view) sourceOfByte(at int) extent {
	next := sort.Search(len(v.escapes), func(i int) bool { return v.escapes[i].plain.start > at })
	if next > 0 {
		last := v.escapes[next-1]
		if at < last.plain.end {
			return last.source
		}
		at += last.source.end - last.plain.end
	}
	return extent{at, at + 1}
}

// formOf returns the form that turns plain into written, or else the likeliest.
func (e escaping) formOf(plain, written string) (form Form, exact bool) {
	for _, form := range e.forms {
		if form.Write(plain) == written {
			return form, true
		}
	}
	if e.lead == '\\' && shellOnly.MatchString(written) {
		return ShellWord, false
	}
	return e.forms[0], false
}

// shellOnly finds an escape that no string literal has.
var shellOnly = regexp.MustCompile(`(^|[^\\])\\[ &;|<>()*?!#]`)

func readPercent(text string, at int) (string, int) {
	if b, ok := hexAt(text, at+1, 2); ok {
		return string([]byte{byte(b)}), 3
	}
	return "", 0
}

func hexAt(text string, at, digits int) (rune, bool) {
	if at+digits > len(text) {
		return 0, false
	}
	n, err := strconv.ParseUint(text[at:at+digits], 16, 31)
	return rune(n), err == nil
}

var (
	controls = map[byte]string{
		'a': "\a", 'b': "\b", 'e': "\x1b", 'E': "\x1b", 'f': "\f", 'n': "\n", 'r': "\r", 't': "\t", 'v': "\v",
	}
	// continuation is how Node's inspect goes on after each line of a long string.
	continuation = regexp.MustCompile("^['\"`] \\+\n {0,80}['\"`]")
)

// readBackslash reads the escapes of JSON, Python, JavaScript and shells, which hardly conflict.
func readBackslash(text string, at int) (string, int) {
	rest := text[at+1:]
	if rest == "" {
		return "", 0
	}
	switch c := rest[0]; {
	case c == 'n':
		return "\n", 2 + len(continuation.FindString(rest[1:min(len(rest), 100)]))
	case c == 'u':
		return readUTF16(text, at)
	case c == 'U':
		if r, ok := hexAt(rest, 1, 8); ok {
			return string(r), 10
		}
	case c == 'x':
		return readHexBytes(text, at)
	case '0' <= c && c <= '3':
		if b, err := strconv.ParseUint(rest[:min(len(rest), 3)], 8, 8); err == nil && len(rest) >= 3 {
			return string([]byte{byte(b)}), 4
		}
	case c == '&': // in \&quot; the entity has to be read first
		if _, size := readEntity(rest, 0); size == 0 {
			return "&", 2
		}
	case controls[c] != "":
		return controls[c], 2
	case !isAlphanumeric(c):
		return rest[:1], 2
	}
	return "", 0
}

func readUTF16(text string, at int) (string, int) {
	first, ok := hexAt(text, at+2, 4)
	if !ok {
		return "", 0
	}
	if utf16.IsSurrogate(first) && strings.HasPrefix(text[at+6:], `\u`) {
		if second, ok := hexAt(text, at+8, 4); ok {
			return string(utf16.DecodeRune(first, second)), 12
		}
	}
	return string(first), 6
}

// readHexBytes reads \xc3\xa4 as the UTF-8 that it is in Python's bytes, and a lone \xa0 as that character.
func readHexBytes(text string, at int) (string, int) {
	var run []byte
	for len(run) < utf8.UTFMax && len(text) >= at+4 && text[at:at+2] == `\x` {
		b, err := hex.DecodeString(text[at+2 : at+4])
		if err != nil {
			break
		}
		run = append(run, b...)
		at += 4
	}
	if len(run) == 0 {
		return "", 0
	}
	if r, size := utf8.DecodeRune(run); size > 1 {
		return string(r), 4 * size
	}
	return string(rune(run[0])), 4
}

func readShellQuote(text string, at int) (string, int) {
	for _, quote := range []string{`'\''`, `'"'"'`} {
		if strings.HasPrefix(text[at:], quote) {
			return "'", len(quote)
		}
	}
	return "", 0
}

const maxEntity = 12

func readEntity(text string, at int) (string, int) {
	name, _, closed := strings.Cut(text[at+1:min(len(text), at+maxEntity)], ";")
	if !closed || strings.Contains(name, "&") {
		return "", 0
	}
	entity := text[at : at+len(name)+2]
	plain := html.UnescapeString(entity)
	if utf8.RuneCountInString(plain) > 1 {
		return "", 0
	}
	return plain, len(entity)
}

// minWrap is the narrowest that tools wrap base64.
const minWrap = 60

// readWrap reads the end of a full line of base64 as nothing.
func readWrap(text string, at int) (string, int) {
	if at < minWrap || at+1 == len(text) || !isBase64(text[at+1]) {
		return "", 0
	}
	for i := at - 1; i >= at-minWrap; i-- {
		if !isBase64(text[i]) {
			return "", 0
		}
	}
	return "", 1
}

func isAlphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}

func isBase64(c byte) bool { return isAlphanumeric(c) || c == '+' || c == '/' || c == '-' || c == '_' }
