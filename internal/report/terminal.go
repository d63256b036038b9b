// Package report renders values for people and for other programs. It decides nothing.
package report

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"
)

// Plain makes users' text safe for a terminal: control characters, and those
// that reorder text, are spelt out. Line feeds and tabs stay.
func Plain(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '\n' || r == '\t' || !unicode.IsControl(r) && !unicode.Is(unicode.Bidi_Control, r):
			b.WriteRune(r)
		case r < 0x100:
			fmt.Fprintf(&b, `\x%02x`, r)
		default:
			fmt.Fprintf(&b, `\u%04x`, r)
		}
	}
	return b.String()
}

// Line is Plain for text that must stay on one line.
func Line(text string) string {
	return strings.NewReplacer("\n", `\n`, "\t", " ").Replace(Plain(text))
}

// width returns the number of columns of w, or 0 if it is no terminal.
func width(w io.Writer) int {
	f, ok := w.(*os.File)
	if !ok || os.Getenv("TERM") == "dumb" || !term.IsTerminal(int(f.Fd())) {
		return 0
	}
	if columns, _, err := term.GetSize(int(f.Fd())); err == nil && columns > 0 {
		return columns
	}
	return 80
}

// IsTerminal reports whether w is a terminal.
func IsTerminal(w io.Writer) bool { return width(w) > 0 }

// palette colours text, or leaves it alone.
type palette bool

func paletteFor(w io.Writer) palette { return os.Getenv("NO_COLOR") == "" && width(w) > 0 }

const (
	bold   = "1"
	dim    = "2"
	red    = "1;31"
	green  = "1;32"
	yellow = "1;33"
)

func (p palette) paint(style, text string) string {
	if !p || text == "" || style == "" {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}
