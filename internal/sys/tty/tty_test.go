package tty

import (
	"io"
	"testing"
	"time"
)

func TestText(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Plain("a\tb\n\x1b[2J\u202e"), "a\tb\n" + `\x1b[2J\u202e`},
		{Line("a\tb\nc"), `a b\nc`},
		{Fit("abc", 3), "abc"},
		{Fit("a生成", 4), "a生"},
		{Duration(-time.Second), "0s"},
		{Duration(90 * time.Second), "1m"},
		{Duration(47 * time.Hour), "47h"},
		{Duration(72 * time.Hour), "3d"},
		{Palette{enabled: true}.Paint(Red, "x"), "\x1b[1;31mx\x1b[0m"},
		{Palette{enabled: true}.Paint("", "x"), "x"},
		{PaletteFor(io.Discard).Paint(Red, "x"), "x"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
