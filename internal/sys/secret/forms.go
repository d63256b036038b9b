package secret

import (
	"encoding/base64"
	"fmt"
	"html"
	"net/url"
	"strings"
	"unicode/utf8"
)

// Form is a way in which a value was written. Recordings hold these names.
type Form string

// The forms that a marker can name.
const (
	URL         Form = "url"
	Plus        Form = "plus" // for a space, as in a query
	JSON        Form = "json"
	Repr        Form = "repr" // between the single quotes of Python or JavaScript
	HTML        Form = "html"
	ShellWord   Form = "shell"
	ShellDouble Form = "shell-double"
	ShellSingle Form = "shell-single"
	Base64      Form = "base64"
	Base64URL   Form = "base64url"
	Unpadded    Form = "unpadded"
)

var writers = map[Form]func(string) string{
	URL:         percentEncoded,
	Plus:        strings.NewReplacer(" ", "+", "%20", "+").Replace,
	JSON:        func(s string) string { return literal(s, '"') },
	Repr:        func(s string) string { return literal(s, '\'') },
	HTML:        html.EscapeString,
	ShellWord:   shellWord,
	ShellDouble: strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`, "`", "\\`").Replace,
	ShellSingle: strings.NewReplacer(`'`, `'\''`).Replace,
	Base64:      func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) },
	Base64URL:   func(s string) string { return base64.URLEncoding.EncodeToString([]byte(s)) },
	Unpadded:    func(s string) string { return strings.TrimRight(s, "=") },
}

// Write returns a value in the form.
func (f Form) Write(value string) string { return writers[f](value) }

func percentEncoded(value string) string {
	return strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
}

var namedControls = map[rune]string{'\n': `\n`, '\r': `\r`, '\t': `\t`}

// literal returns what stands between the quotes of a string in JSON, Python and JavaScript alike.
func literal(value string, quote rune) string {
	var b strings.Builder
	for _, r := range value {
		switch {
		case r == quote || r == '\\':
			b.WriteString(`\` + string(r))
		case namedControls[r] != "":
			b.WriteString(namedControls[r])
		case r < ' ':
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

func shellWord(value string) string {
	var b strings.Builder
	for _, c := range []byte(value) {
		switch {
		case c == '\n': // a backslash would join the lines
			b.WriteString("'\n'")
		case c >= utf8.RuneSelf || isAlphanumeric(c) || strings.IndexByte("@%+=:./_-", c) >= 0:
			b.WriteByte(c)
		default:
			b.Write([]byte{'\\', c})
		}
	}
	return b.String()
}
