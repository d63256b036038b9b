package shell

import (
	"strings"

	"skill-publish-verify/internal/sys/lazy"
)

var (
	placeholder = lazy.Regexp(`<([\pL][\pL\pN_./|:,-]*(?: [\pL\pN_./|:,-]+)*)>`)
	prompt      = lazy.Regexp(`(?m)^[ \t]*(?:[$%>❯] |[!%](pip))`)
)

// ParseExample is Parse for commands as documentation shows them: with prompts,
// with <placeholders> (which become {placeholders}), and among lines that are
// not shell at all, which are passed over.
func ParseExample(text string) []Command {
	text = prompt().ReplaceAllString(text, "$1")
	text = placeholder().ReplaceAllStringFunc(text, func(s string) string {
		return "{" + strings.NewReplacer(" ", "_", "|", "_").Replace(s[1:len(s)-1]) + "}"
	})
	if commands, err := Parse(text); err == nil {
		return commands
	}
	var all []Command
	lines := strings.Split(text, "\n")
	for first := 0; first < len(lines); {
		last := first
		for last+1 < len(lines) && strings.HasSuffix(lines[last], `\`) {
			last++
		}
		commands, _ := Parse(strings.Join(lines[first:last+1], "\n"))
		for _, c := range commands {
			c.Line += first
			all = append(all, c)
		}
		first = last + 1
	}
	return all
}
