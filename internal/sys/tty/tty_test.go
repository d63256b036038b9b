package tty

import (
	"errors"
	"fmt"
	"io"
	"testing"
	"time"
)

func TestText(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Plain("a\tb\n\x1b[2J\u202e"), "a\tb\n" + `\x1b[2J\u202e`},
		{Line("a\tb\nc"), `a b\nc`},
		{Line("\r\x00\x7f\u009b\u2028\xff"), `\x0d\x00\x7f\x9b\u2028` + "\ufffd"},
		{string(JSON([]byte("\"é\x7f\u009b\u202e\"\n"))), `"é\u007f\u009b\u202e"` + "\n"},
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

func TestMessageBreaksOnlyTheLinesThatWereMeant(t *testing.T) {
	const name = "a\n- b\x1b[2J"
	const shown = `a\n- b\x1b[2J`
	list := fmt.Errorf("%s is wrong:%w", name, Bullets([]string{name, "c"}))
	joined := errors.Join(errors.New(name), errors.New("c"))
	for want, err := range map[string]error{
		shown: errors.New(name),
		shown + " is wrong:\n- " + shown + "\n- c":                   list,
		"x: " + shown + " is wrong:\n- " + shown + "\n- c; " + shown: fmt.Errorf("x: %w; %s", list, name),
		"both: " + shown + "\nc":                                     fmt.Errorf("both: %w", joined),
		"log:\none\n" + `two\x0d`:                                    fmt.Errorf("log:%w", LinesOf("one\ntwo\r\n")),
	} {
		if got := Message(err); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWrap(t *testing.T) {
	const line = "  \x1b[2mfix:\x1b[0m add it to requirements.txt now"
	if got, want := Wrap(line, "    ", 13), "  \x1b[2mfix:\x1b[0m add it\n    to\n    requirements.txt\n    now"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := Wrap(line, "    ", 0); got != line {
		t.Errorf("with no width, got %q", got)
	}
}
