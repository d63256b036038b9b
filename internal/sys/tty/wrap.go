package tty

import (
	"strings"
	"unicode/utf8"

	"skill-publish-verify/internal/sys/lazy"
)

var colourCode = lazy.Regexp("\x1b\\[[0-9;]*m")

// Wrap breaks a line between words, so that it fits a width, and starts each further line with indent.
// A width of 0 leaves it whole, as a pipe or a file wants it.
func Wrap(line, indent string, width int) string {
	if width == 0 {
		return line
	}
	var out strings.Builder
	column := 0
	for i, word := range strings.Split(line, " ") {
		length := utf8.RuneCountInString(colourCode().ReplaceAllString(word, ""))
		switch {
		case column > len(indent) && column+1+length > width:
			out.WriteString("\n" + indent)
			column = len(indent)
		case i > 0:
			out.WriteByte(' ')
			column++
		}
		out.WriteString(word)
		column += length
	}
	return out.String()
}
