package rules

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/usage"
)

// callForms are the ways in which the documents call one script.
type callForms struct {
	skill  *Skill
	script string
	forms  []form
	// flags are those that the script itself names.
	flags   []string
	choices map[string]bool
}

// form is the arguments of one call, less any that a usage line marks as optional.
type form struct {
	at    skill.Place
	words []string
	flags []string
	// values are the words that are no flags, and leading counts those before the first flag.
	values  []string
	leading int
	// open is set if more arguments may follow, as after "..." or an optional one.
	open bool
	// module is set if it names the script as a module.
	module bool
}

func (in *inquiry) formsOf(script string) *callForms {
	if in.forms[script] != nil {
		return in.forms[script]
	}
	all := &callForms{skill: in.Skill, script: script, choices: map[string]bool{}}
	for _, c := range in.Skill.Commands {
		if c.Script == script {
			all.forms = append(all.forms, documentedForm(c))
		}
	}
	for _, source := range in.Skill.loadedBy(script) {
		if source.Arguments != nil {
			all.flags = append(all.flags, source.Arguments.Flags...)
		}
	}
	in.forms[script] = all
	return all
}

func documentedForm(c *usage.Command) form {
	var required []string
	depth := 0
	for _, word := range c.Call.Args {
		depth += strings.Count(word, "[")
		if depth == 0 && word != "..." && word != "…" && word != "$ARGUMENTS" {
			required = append(required, word)
		}
		depth = max(0, depth-strings.Count(word, "]"))
	}
	f := formOf(required)
	f.at = c.Place
	f.module = c.Call.Module
	f.open = len(required) < len(c.Call.Args)
	return f
}

func formOf(args []string) form {
	f := form{words: args}
	for _, word := range args {
		if !isFlag(word) {
			f.values = append(f.values, word)
			if len(f.flags) == 0 {
				f.leading++
			}
			continue
		}
		flag, value, hasValue := strings.Cut(word, "=")
		f.flags = append(f.flags, flag)
		if hasValue {
			f.values = append(f.values, value)
		}
	}
	slices.Sort(f.flags)
	return f
}

func isFlag(word string) bool {
	name := strings.TrimLeft(word, "-")
	return name != word && name != "" && unicode.IsLetter(rune(name[0]))
}

// isKeyword reports whether a word can be a subcommand or a choice, and is no path, number or placeholder.
func isKeyword(word string) bool {
	return word != "" && unicode.IsLower(rune(word[0])) && !strings.ContainsFunc(word, func(r rune) bool {
		return !unicode.IsLower(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_:", r)
	})
}

func (f form) subcommand() string {
	if f.leading > 0 && isKeyword(f.values[0]) {
		return f.values[0]
	}
	return ""
}

// subcommand returns the documented subcommand that a call starts with, or "".
func (all *callForms) subcommand(args []string) string {
	first := formOf(args).subcommand()
	isDocumented := slices.ContainsFunc(all.forms, func(f form) bool { return f.subcommand() == first })
	// A script that the documents give subcommands may have more than they show.
	if isDocumented || all.takeSubcommands() {
		return first
	}
	return ""
}

// subcommands returns the words of a call that choose what the script does, wherever they stand:
// its first, if that is a subcommand, and any other that both the documents and the script's code have.
func (all *callForms) subcommands(args []string) string {
	var chosen []string
	for i, arg := range args {
		mayBeValue := i > 0 && isFlag(args[i-1]) && !strings.Contains(args[i-1], "=")
		if i == 0 && all.subcommand(args) != "" || !mayBeValue && all.isChoice(arg) {
			chosen = append(chosen, arg)
		}
	}
	return strings.Join(chosen, " ")
}

// isChoice reports whether the documents have a word, and the script has it as a string or as a label of a case.
func (all *callForms) isChoice(word string) bool {
	if !isKeyword(word) {
		return false
	}
	if _, known := all.choices[word]; !known {
		text := all.skill.text(all.script)
		inCode := slices.ContainsFunc([]string{`"` + word + `"`, "'" + word + "'", " " + word + ")", " " + word + "|"},
			func(form string) bool { return strings.Contains(text, form) })
		all.choices[word] = inCode && all.skill.Mentions(word)
	}
	return all.choices[word]
}

func (all *callForms) takeSubcommands() bool {
	return len(all.forms) > 0 && !slices.ContainsFunc(all.forms, func(f form) bool {
		return f.subcommand() == "" && !isProbe(f.words)
	})
}

// resembles reports whether a reader of the documents might have made a call. A bare call, a
// request for help and a flag of the agent's own invention are the agent's, unless the documents show them.
func (all *callForms) resembles(args []string) bool {
	given := formOf(args)
	if _, exact := all.exactMatch(args, ""); exact {
		return true
	}
	if isProbe(args) || slices.ContainsFunc(given.flags, all.isInvented) {
		return false
	}
	if len(all.forms) == 0 {
		return all.resemblesMention(given)
	}
	if all.takeSubcommands() && !all.skill.Mentions(given.subcommand()) {
		return false
	}
	return slices.ContainsFunc(all.forms, func(f form) bool {
		if isProbe(f.words) || len(args) == 0 && len(f.words) > 0 {
			return false
		}
		return len(given.values) >= f.leading
	})
}

func (all *callForms) isInvented(flag string) bool {
	return !slices.Contains(all.flags, flag) && !all.skill.Mentions(flag)
}

// resemblesMention judges a call of a script that the documents name, and show no command for.
func (all *callForms) resemblesMention(given form) bool {
	script := all.skill.Script(all.script)
	if script == nil || !script.Documented || !all.skill.Mentions(path.Base(all.script)) {
		return false
	}
	if len(given.words) > 0 {
		return true
	}
	takesNone := script.Source != nil && script.Source.Arguments != nil
	return takesNone && !script.Source.Arguments.Raw && !script.Source.Arguments.Strict
}

// exactMatch returns the documented command that gives a call just these arguments, but for the values that a user
// chooses. A value that a refusal quotes is no such choice: the documents must have that very word.
func (all *callForms) exactMatch(args []string, refusal string) (skill.Place, bool) {
	given := formOf(args)
	for _, f := range all.forms {
		sameShape := slices.Equal(f.flags, given.flags) && len(f.values) == len(given.values)
		if !sameShape || f.subcommand() != "" && f.subcommand() != given.subcommand() {
			continue
		}
		// What a usage line leaves open, the agent has to fill in.
		if f.open && refusal != "" && !slices.ContainsFunc(f.words, func(w string) bool { return hasWord(refusal, w) }) {
			continue
		}
		quotesOwnValue := slices.ContainsFunc(given.values, func(value string) bool {
			return !slices.Contains(f.values, value) && hasWord(refusal, value)
		})
		if !quotesOwnValue {
			return f.at, true
		}
	}
	return skill.Place{}, false
}

// hasArg reports whether a documented command has a word among its arguments.
func (all *callForms) hasArg(word string) bool {
	return slices.ContainsFunc(all.forms, func(f form) bool {
		return slices.Contains(f.values, word) || slices.Contains(f.flags, word)
	})
}
