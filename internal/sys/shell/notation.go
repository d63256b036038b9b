package shell

import (
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/lazy"
)

// AnglePlaceholder is the pattern of <a placeholder>. It does not match "<in.txt >out.txt".
const AnglePlaceholder = `<(?:[\pL\pN]|[\pL\pN_.…@#/~$\[-][^<>"\n;&\x60]*[^\s<>"\n;&\x60])>`

var (
	prompt = lazy.Regexp(`^[ \t]*(?:[$%>❯] |[!%](pip))`)
	angled = lazy.Regexp(AnglePlaceholder)
	// braced matches {a name}, {{ name }} and {a|b}, and no group of commands.
	braced = lazy.Regexp(`\{\{ *[\pL_][\pL\pN_. |-]*\}\}|\{[\pL_][\pL\pN_. |/-]*\}`)
	// bracketed matches [--flag a|b], and no test.
	bracketed = lazy.Regexp(`\s\[[^\s\[\]"'](?:[^\[\]\n]|\[[^\[\]\n]*\])*\]`)
	// alternatives matches a|b and (a|b) as a word, or as an option's value.
	alternatives = lazy.Regexp(`[ =](?:[\w.-]+(?:\|[\w.-]+)+|\([\w.-]+(?: ?\| ?[\w.-]+)+\))`)
	// remarkAfterBreak matches what people put after the backslash that continues a line.
	remarkAfterBreak = lazy.Regexp(`(?m) \\[ \t]+(?:#.*)?$`)
	lineBreak        = lazy.Regexp(`[ \t]*\\?\n\s*`)
	// opensText matches a command with a here-document, or with a quotation that starts a word.
	opensText = lazy.Regexp(`<<-? *["']?\w|[ =]["']`)
)

// filters are what "a|b" pipes to, where it is a pipe after all.
var filters = strings.Fields("awk bash cat cut grep head jq less more pbcopy sed sh sort tail tee tr uniq wc xargs")

// AsScript returns a block of documented commands without its prompts and notation. Each line keeps its number.
func AsScript(text string) string { return maskNotation(withoutPrompts(text)) }

// withoutPrompts also mends the ends of continued lines. Each line keeps its number.
func withoutPrompts(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if strings.Contains(text, "\\ ") || strings.Contains(text, "\\\t") {
		text = remarkAfterBreak().ReplaceAllString(text, ` \`)
	}
	lines := strings.Split(text, "\n")
	column := -1 // of the prompt of the command that is being read
	for i, line := range lines {
		start := strings.TrimLeft(line, " \t")
		indent := len(line) - len(start)
		continues := i > 0 && strings.HasSuffix(lines[i-1], `\`)
		if !continues {
			column = -1
		}
		if start == "" || !strings.ContainsAny(start[:1], "$%>!") && !strings.HasPrefix(start, "❯") {
			continue
		}
		if !continues {
			column = indent
		}
		// In a continued command ">" redirects, unless it stands right under the prompt or before an option.
		if !continues || indent == column || strings.HasPrefix(strings.TrimLeft(start[1:], " \t"), "-") {
			lines[i] = prompt().ReplaceAllString(line, "$1")
		}
	}
	return strings.Join(lines, "\n")
}

// maskNotation hides the notation of usage lines from the parser, and moves nothing.
func maskNotation(text string) string {
	if strings.Contains(text, "<") {
		text = angled().ReplaceAllStringFunc(text, func(s string) string {
			if strings.HasSuffix(s, " 2>") && strings.Contains(s, ".") { // as in "<in.txt 2>err"
				return s
			}
			return "{" + mask(s[1:len(s)-1], " \t|()'$") + "}"
		})
	}
	if strings.Contains(text, "{") {
		text = braced().ReplaceAllStringFunc(text, func(s string) string { return mask(s, " |") })
	}
	if strings.Contains(text, "[") {
		text = bracketed().ReplaceAllStringFunc(text, func(s string) string { return mask(s, "|()") })
	}
	if strings.Contains(text, "|") {
		text = alternatives().ReplaceAllStringFunc(text, func(s string) string {
			if slices.Contains(filters, s[strings.LastIndexByte(s, '|')+1:]) {
				return s
			}
			return s[:1] + mask(s[1:], " |()")
		})
	}
	return text
}

func mask(text, chars string) string {
	masked := []byte(text)
	for i, c := range masked {
		if strings.IndexByte(chars, c) >= 0 {
			masked[i] = '_'
		}
	}
	return string(masked)
}
