package lint

import (
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/usage"
)

// maxNamesShown bounds the flags, choices or subcommands that a fix lists.
const maxNamesShown = 12

// standsForAnyFlag is for the words of a usage line.
var standsForAnyFlag = lang.OneOf("--flag", "--flags", "--option", "--options", "--args")

// refusal is a part of a documented command that its script would not take.
type refusal struct {
	lang.Mismatch
	script string
	at     skill.Place
}

// matchCommands reads each documented command as its script would.
func (f *facts) matchCommands() {
	lines := map[string][]string{} // of each document that has a refusal
	for _, ref := range f.References {
		c := ref.Command
		if c == nil || c.Script == "" {
			continue
		}
		cli := f.Sources.CLI(c.Script)
		if cli == nil {
			continue
		}
		for _, mismatch := range cli.Match(wordsOf(c)).Mismatches {
			isPartial := c.Partial || strings.Contains(c.Text, "xargs")
			if isPartial && isOmission(mismatch.Objection) || mismatch.DescribesValue() {
				continue
			}
			if lines[c.File] == nil {
				text, _ := f.Read(c.File)
				lines[c.File] = strings.Split(text, "\n")
			}
			at := lineIn(c.File, lineOfWord(lines[c.File], c.Line, mismatch.Text))
			if mismatch.Objection != lang.Surplus || !startsColumn(lines[c.File], at.Line, mismatch.Text) {
				f.refusals = append(f.refusals, refusal{Mismatch: mismatch, script: c.Script, at: at})
			}
		}
	}
}

func isOmission(o lang.Objection) bool {
	return o == lang.MissingParameter || o == lang.MissingSubcommand || o == lang.NoValue
}

// startsColumn reports whether a word stands apart on its line, as a remark beside a command does.
func startsColumn(lines []string, line int, word string) bool {
	return line <= len(lines) && strings.Contains(strings.TrimSpace(lines[line-1]), "  "+word)
}

// endsCommand is for a word after which a line holds a remark, or goes on as another shell has it.
var endsCommand = lang.OneOf("→", "←", "⇒", "—", "–", "//", "::", "^", "|", " ")

func wordsOf(c *usage.Command) []lang.Word {
	var words []lang.Word
	for i, text := range c.Call.Args {
		if endsCommand(text) {
			return append(words, lang.Word{Open: true, Many: true})
		}
		arg := c.Args[i]
		if arg.Optional {
			text = strings.Trim(text, "[]")
		}
		isFlag := strings.HasPrefix(text, "-") && !strings.Contains(text, "=")
		word := lang.Word{Text: text, Open: !arg.Literal()}
		if isFlag {
			word.Open = strings.ContainsFunc(text, isNotInFlag)
		}
		// The shell makes any number of words of a pattern or of what it expands outside quotes.
		expands := strings.ContainsAny(arg.Spelt, "$*?`") && !strings.ContainsAny(arg.Spelt, `"'`)
		word.Many = arg.Rest || expands && !strings.Contains(text, "=") || standsForAnyFlag(text) ||
			strings.HasSuffix(text, "...")
		word.Open = word.Open || word.Many
		words = append(words, word)
	}
	return words
}

func isNotInFlag(r rune) bool {
	return !strings.ContainsRune("-_0123456789", r) && (r|0x20 < 'a' || r|0x20 > 'z')
}

// lineOfWord follows the command that starts on a line over its continued lines.
func lineOfWord(lines []string, start int, word string) int {
	isWord := func(field string) bool {
		name, value, _ := strings.Cut(field, "=")
		return strings.Trim(name, `"'[]`) == word || value != "" && strings.Trim(value, `"'`) == word
	}
	for i := start - 1; i >= 0 && i < len(lines) && word != ""; i++ {
		if slices.ContainsFunc(strings.Fields(lines[i]), isWord) {
			return i + 1
		}
		if !strings.HasSuffix(strings.TrimSpace(lines[i]), `\`) {
			break
		}
	}
	return start
}

// command returns the script with the subcommands that lead to the one which refuses.
func (r refusal) command() string {
	words := []string{r.script}
	for _, sub := range r.Path[1:] {
		words = append(words, sub.Names[0])
	}
	return strings.Join(words, " ")
}

func (r refusal) level() *lang.CLI { return r.Path[len(r.Path)-1] }

// owner returns the names that lead to a command which takes a flag, and whether there is one.
func owner(cli *lang.CLI, flag string) ([]string, bool) {
	if cli.Option(flag) != nil {
		return nil, true
	}
	for _, sub := range cli.Subcommands {
		if names, found := owner(sub, flag); found && len(sub.Names) > 0 {
			return append([]string{sub.Names[0]}, names...), true
		}
	}
	return nil, false
}

func listNames(names []string) string {
	if len(names) > maxNamesShown {
		return strings.Join(names[:maxNamesShown], ", ") + " and more"
	}
	return strings.Join(names, ", ")
}
