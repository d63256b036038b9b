// Package tty knows whether output goes to a terminal, and prepares text for one.
package tty

import (
	"io"
	"os"
	"sync/atomic"

	"golang.org/x/term"
)

// Width returns the number of columns of w, or 0 if it is not a terminal.
func Width(w io.Writer) int {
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
func IsTerminal(w io.Writer) bool { return Width(w) > 0 }

// Style is the parameters of an ANSI colour code. The zero Style changes nothing.
type Style string

// Styles.
const (
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "1;31"
	Green  Style = "1;32"
	Yellow Style = "1;33"
)

// Palette colours text. The zero Palette leaves it alone.
type Palette struct{ enabled bool }

var noColour atomic.Bool

// DisableColour does what NO_COLOR does, for this process alone: the commands of a skill must not inherit it.
func DisableColour() { noColour.Store(true) }

// PaletteFor returns a Palette that colours if w is a terminal, unless NO_COLOR or DisableColour says not to.
func PaletteFor(w io.Writer) Palette {
	return Palette{enabled: !noColour.Load() && os.Getenv("NO_COLOR") == "" && IsTerminal(w)}
}

// Paint returns text in a style.
func (p Palette) Paint(style Style, text string) string {
	if !p.enabled || text == "" || style == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}
