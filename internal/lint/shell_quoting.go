package lint

import (
	"strings"

	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

var (
	// amount matches a sum of money. "$1" and "$2" alone are more likely arguments, which a host may fill in.
	amount = lazy.Regexp(`^\$(?:\d+(?:[.,]\d+)+[kKMB]?|\d+[kKMB]\b|\d\d+)`)
	// smallAmount matches one of a single digit, with the word before it that makes it one.
	smallAmount = lazy.Regexp(`(?i)\b(?:under|over|above|below|costs?|pay|paid|spent|only|budget|price|save) \$\d\b`)
	// literalTilde matches a word whose ~ the shell leaves alone. Its group is the path.
	literalTilde = lazy.Regexp(`^(?:--?[\w-]+=["']?|["'])(~/[^"']*)["']?$`)
	expandsTilde = lazy.Regexp(`(?i)expand_?(?:user|home|tilde|path)|untildify|["'/^#]\\?~|\beval `)
	// takesPathsAsGiven has the stock programs that never expand a ~.
	takesPathsAsGiven = lang.OneOf("cd", "cat", "ls", "mkdir", "cp", "mv", "rm", "ln", "touch", "chmod", "source", ".",
		"head", "tail", "tee", "open")
)

var shellQuoting = rule{name: "shell_quoting", check: func(f *facts, r *reporter) {
	for _, line := range f.Lines {
		if line.Skip != "" || !strings.ContainsAny(line.Example.Text, "$~") || isWindowsShell(line.Block) {
			continue
		}
		c := quotedCommand{Example: line.Example, at: line.Place}
		if line.Command != nil {
			c.script = line.Command.Script
		}
		if c.script != "" || line.Block.IsScript() && isProgramCall(line.Example) {
			c.checkAmounts(r)
			c.checkTildes(f, r)
		}
	}
}}

// isProgramCall tells a command from a prompt for an agent, such as `/plan "a trip for $900"`.
func isProgramCall(example *shell.Example) bool {
	if len(example.Args) == 0 {
		return false
	}
	return strings.LastIndex(example.Args[0], "/") != 0 && example.Spelt[0] == example.Args[0] &&
		example.Args[0] == strings.ToLower(example.Args[0])
}

// quotedCommand is a documented command, with the published script that it runs, if any.
type quotedCommand struct {
	*shell.Example
	at     skill.Place
	script string
}

func (c quotedCommand) checkAmounts(r *reporter) {
	for _, word := range c.Spelt {
		sum := expandedAmount(word)
		if sum == "" || c.script == "" && !strings.Contains(word, `"`) {
			continue
		}
		r.report(problem{
			kind:    finding.ShellQuoting,
			at:      c.at,
			subject: sum,
			message: "the shell reads the " + sum[:2] + " of " + sum + " as a variable, and drops it",
			fix:     "Write `\\" + sum + "`, or put the text in single quotes.",
		})
	}
}

// expandedAmount returns the first sum of money in a word that neither single quotes nor a backslash protect, or "".
func expandedAmount(word string) string {
	var quote byte
	for i := 0; i < len(word); i++ {
		switch c := word[i]; {
		case c == quote:
			quote = 0
		case quote == '\'':
		case c == '\\':
			i++
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case strings.HasPrefix(word[i:], "$("): // whose commands are read by themselves
			return ""
		case c == '$':
			if sum := amount().FindString(word[i:]); sum != "" {
				return sum
			}
			if end := min(i+2, len(word)); smallAmount().MatchString(word[max(0, i-8):end]) {
				return word[i:end]
			}
		}
	}
	return ""
}

func (c quotedCommand) checkTildes(f *facts, r *reporter) {
	for _, word := range c.Spelt {
		match := literalTilde().FindStringSubmatch(word)
		if match == nil || !c.needsExpansion(f, match[1]) {
			continue
		}
		r.report(problem{
			kind:    finding.ShellQuoting,
			at:      c.at,
			subject: match[1],
			message: "the shell does not expand the ~ in " + word + ", so the path is not in the user's home",
			fix:     "Write `\"$HOME" + match[1][1:] + "\"`.",
		})
	}
}

// needsExpansion reports whether the program is known to take a path as it is given.
func (c quotedCommand) needsExpansion(f *facts, path string) bool {
	if c.script == "" {
		return takesPathsAsGiven(c.Args[0])
	}
	if call, _ := languages.All.Invocation(c.Command); call.Script == path {
		return true
	}
	for file := range f.Sources.MaybeLoaded(c.script) {
		if text, _ := f.Read(file); expandsTilde().MatchString(text) {
			return false
		}
	}
	return true
}
