package tty

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// isControl reports whether a character acts on a terminal, or on the order or the lines of a text.
func isControl(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Plain makes users' text safe for a terminal: control characters, and those
// that reorder text, are spelt out. Line feeds and tabs stay.
func Plain(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '\n' || r == '\t' || !isControl(r):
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

// JSON escapes the control characters that JSON allows in a string. The value stays the same.
func JSON(encoded []byte) []byte {
	var out []byte
	for _, r := range string(encoded) {
		if r > '~' && isControl(r) {
			out = fmt.Appendf(out, `\u%04x`, r)
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	return out
}

// Fit cuts text to a number of columns, so that it does not wrap.
func Fit(text string, columns int) string {
	var b strings.Builder
	for _, r := range text {
		columns--
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			columns--
		}
		if columns < 0 {
			break
		}
		b.WriteRune(r)
	}
	return b.String()
}

// Duration words d in a single unit, for a narrow column: 59s, 5m, 47h, 3d.
func Duration(d time.Duration) string {
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%ds", max(0, int(d.Seconds())))
	case d < time.Hour:
		return fmt.Sprintf("%dm", int(d.Minutes()))
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh", int(d.Hours()))
	default:
		return fmt.Sprintf("%dd", int(d.Hours()/24))
	}
}
