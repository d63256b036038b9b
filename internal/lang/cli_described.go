package lang

import (
	"slices"
	"strings"
	"unicode"

	"skill-publish-verify/internal/sys/lazy"
)

var (
	genericValue = OneOf("n", "x", "num", "number", "int", "value", "command", "subcommand", "cmd", "action")
	numberRange  = lazy.Regexp(`^[\d.]+(?:-|\.\.|~)[\d.]+$`)
	compoundName = lazy.Regexp(`^[a-z]+(?:[_-][a-z]+)+$`)
)

// DescribesValue reports whether a refused word may only say what to put there, as a placeholder does.
func (m Mismatch) DescribesValue() bool {
	var known []string
	name := ""
	switch m.Objection {
	case NotAChoice, WrongType:
		known = m.Parameter.Choices
		name = strings.TrimLeft(m.Parameter.Name(), "-")
	case UnknownSubcommand:
		for _, sub := range m.Path[len(m.Path)-1].Subcommands {
			known = append(known, sub.Names...)
		}
	default:
		return false
	}
	lower := strings.ToLower(m.Text)
	inCapitals := lower != m.Text && strings.ToUpper(m.Text) == m.Text && !slices.Contains(known, lower) &&
		!slices.ContainsFunc(known, func(choice string) bool { return choice != strings.ToLower(choice) })
	first, _, isList := strings.Cut(m.Text, "/")
	isForeign := strings.ContainsFunc(m.Text, func(r rune) bool { return r > unicode.MaxASCII })
	return inCapitals || isForeign || lower == name || genericValue(lower) || numberRange().MatchString(m.Text) ||
		isList && slices.Contains(known, first) || m.Objection == WrongType && compoundName().MatchString(m.Text)
}
