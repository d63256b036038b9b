package tty

import (
	"errors"
	"strings"
)

// Lines is the part of an error that is meant to take several lines, such as a list or a stack.
// Wrap it with %w. Each line, the first too, follows a line feed.
type Lines []string

// LinesOf returns the lines of a program's output.
func LinesOf(text string) Lines { return strings.Split(strings.TrimRight(text, "\n"), "\n") }

// Bullets returns a line for each item.
func Bullets(items []string) Lines {
	lines := make(Lines, len(items))
	for i, item := range items {
		lines[i] = "- " + item
	}
	return lines
}

func (l Lines) Error() string { return "\n" + strings.Join(l, "\n") }

// Message words an error for a terminal. It breaks the line only where the error's maker asked
// for that, with Lines or errors.Join. Any other line feed is from a name or a text, and is spelt out.
func Message(err error) string {
	if lines, ok := err.(Lines); ok { //nolint:errorlint // the chain is walked here, a link at a time
		var b strings.Builder
		for _, line := range lines {
			b.WriteString("\n" + Line(line))
		}
		return b.String()
	}
	causes := causesOf(err)
	rest := err.Error()
	var b strings.Builder
	for i, cause := range causes {
		before, after, found := strings.Cut(rest, cause.Error())
		if !found {
			continue
		}
		if isJoin := i > 0 && before == "\n"; !isJoin {
			before = Line(before)
		}
		b.WriteString(before + Message(cause))
		rest = after
	}
	return b.String() + Line(rest)
}

// causesOf returns the errors that err wraps directly.
func causesOf(err error) []error {
	if several, ok := err.(interface{ Unwrap() []error }); ok {
		return several.Unwrap()
	}
	if cause := errors.Unwrap(err); cause != nil {
		return []error{cause}
	}
	return nil
}
