package smoke

import (
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill/usage"
	"skill-publish-verify/internal/sys/shell"
)

// writer turns the words of one documented line into those that a shell is given. None of them can run anything.
type writer struct {
	*planner
	line *usage.Line
	// dir is where the line is run.
	dir string

	// These are as in Step.
	filled           []string
	partial, starved bool
	piped            string
	// unquoted are as in Start, and files as its Files.
	unquoted []string
	files    map[string]string
	// inValue is set for the value of a variable, which a shell does not split.
	inValue bool
}

func (p *planner) writer(line *usage.Line, dir string) *writer {
	return &writer{planner: p, line: line, dir: dir, files: map[string]string{}}
}

// arguments fills in a script's arguments with what its parser takes, and drops the optional ones.
func (w *writer) arguments(spelt []string, cli *lang.CLI) []string {
	var args []usage.Arg
	for _, arg := range w.withSubcommands(cli, usage.ReadArgs(spelt)) {
		w.partial = w.partial || arg.Optional || arg.Rest
		if !arg.Optional && !arg.Rest || isValue(cli, args, arg) {
			args = append(args, arg)
		}
	}
	match := cli.Match(wordsOf(args))
	words := make([]string, len(args))
	for i, arg := range args {
		parameter := match.Values[i]
		if parameter == nil && i > 0 && isOption(args[i-1]) {
			parameter = &lang.Parameter{Names: []string{args[i-1].Spelt}}
		}
		if arg.Literal() && isDescribed(match.Mismatches, arg) && parameter != nil {
			arg.Placeholders = []usage.Placeholder{{End: len(arg.Spelt), Name: arg.Spelt, Kind: usage.Sample}}
		} else if arg.Literal() && w.mayDescribe(arg.Spelt) {
			w.filled = append(w.filled, arg.Spelt) // it is tried as it stands, and may be what stops the script
		}
		words[i] = w.fill(arg, parameter)
	}
	return words
}

// isDescribed reports whether the parser would refuse an argument that only says what to put there.
func isDescribed(mismatches []lang.Mismatch, arg usage.Arg) bool {
	return slices.ContainsFunc(mismatches, func(m lang.Mismatch) bool { return m.Text == arg.Spelt && m.DescribesValue() })
}

// mayDescribe reports whether a bare word may be a placeholder, by its letters or by the label over its block.
func (w *writer) mayDescribe(word string) bool {
	if notLatin().MatchString(word) {
		return true
	}
	b := w.line.Block
	return b != nil && b.Previous != nil && lowerWord().MatchString(word) && syntaxLabel().MatchString(b.Previous.Text)
}

// isValue reports whether "[name]" or "..." after some arguments cannot be dropped, since an option needs a value.
func isValue(cli *lang.CLI, before []usage.Arg, arg usage.Arg) bool {
	isQuoted := strings.HasPrefix(arg.Spelt, `"`) || strings.HasPrefix(arg.Spelt, "'")
	isWhole := len(arg.Placeholders) == 1 && arg.Placeholders[0].End-arg.Placeholders[0].Start == len(arg.Spelt)
	switch {
	case isQuoted && !arg.Optional:
		return !strings.Contains(arg.Spelt, "@")
	case !isWhole || len(before) == 0 || !isOption(before[len(before)-1]):
		return false
	}
	option := before[len(before)-1].Spelt
	for _, level := range cli.Match(wordsOf(before)).Path {
		if known := level.Option(option); known != nil {
			return known.Min > 0
		}
	}
	return !arg.Rest
}

func isOption(arg usage.Arg) bool {
	return arg.Literal() && strings.HasPrefix(arg.Spelt, "-") && arg.Spelt != "--" && !strings.Contains(arg.Spelt, "=")
}

func wordsOf(args []usage.Arg) []lang.Word {
	words := make([]lang.Word, len(args))
	for i, arg := range args {
		words[i] = lang.Word{Text: strings.Trim(arg.Spelt, `"'`), Open: !arg.Literal()}
	}
	return words
}

// withSubcommands fills each placeholder that stands for a subcommand. What follows may be meant for another.
func (w *writer) withSubcommands(cli *lang.CLI, args []usage.Arg) []usage.Arg {
	for i, arg := range args {
		if len(arg.Placeholders) != 1 || arg.Optional || i > 0 && isOption(args[i-1]) {
			continue
		}
		name := arg.Placeholders[0].Name
		levels := cli.Match(wordsOf(args[:i])).Path
		level := levels[len(levels)-1]
		standsForOne := subcommandName().MatchString(name) || i == 0 && strings.Contains(name, "|")
		if !standsForOne || len(level.Positionals) > 0 {
			continue
		}
		w.partial = true
		if len(level.Subcommands) > 0 && !strings.Contains(name, "|") {
			chosen := level.Subcommands[0].Names[0]
			w.filled = append(w.filled, chosen)
			args[i] = usage.Arg{Spelt: shell.Quote(chosen)}
		}
	}
	return args
}

func (w *writer) words(spelt []string) []string {
	words := make([]string, len(spelt))
	for i, word := range spelt {
		words[i] = w.word(word)
	}
	return words
}

func (w *writer) word(spelt string) string {
	return w.fill(usage.Arg{Spelt: spelt, Placeholders: usage.PlaceholdersIn(spelt)}, nil)
}

// fill returns an argument with the job's paths and made-up values in it. parameter may be nil.
func (w *writer) fill(arg usage.Arg, parameter *lang.Parameter) string {
	word, anchored := w.anchoredPath(arg.Spelt)
	if !anchored {
		word = w.replace(arg, parameter)
	}
	if shell.IsInert(word) {
		return word
	}
	text := shell.Unquote(word)
	w.filled = append(w.filled, text)
	return shell.Quote(text)
}

// anchoredPath handles a word that is a path from a name for the skill, or from where it is taken to be installed.
func (w *writer) anchoredPath(spelt string) (string, bool) {
	if !strings.ContainsAny(spelt, "/${<") {
		return "", false
	}
	option := ""
	value := shell.Unquote(spelt)
	if name, rest, found := strings.Cut(value, "="); found && strings.HasPrefix(name, "-") {
		option = name + "="
		value = rest
	}
	ref := w.skill.Resolve(w.line, value)
	if !isAnchored(ref) || strings.ContainsAny(value, " :") {
		return "", false
	}
	rest := "/" + ref.Name
	switch {
	case ref.Name == "." || ref.Escapes():
		return w.pathAsWritten(option, w.path(ref.Name), spelt), true
	case strings.HasSuffix(value, "/"):
		rest += "/"
	}
	arg := usage.Arg{Spelt: rest, Placeholders: usage.PlaceholdersIn(rest)}
	word := w.pathAsWritten(option, w.skill.Dir, spelt) + w.replace(arg, nil)
	w.files[option+ref.Name] = split(word)
	return word, true
}

// replace replaces each placeholder of an argument.
func (w *writer) replace(arg usage.Arg, parameter *lang.Parameter) string {
	var word strings.Builder
	end := 0
	for _, p := range arg.Placeholders {
		word.WriteString(arg.Spelt[end:p.Start])
		end = p.End
		spelt := arg.Spelt[p.Start:p.End]
		if p.Kind == usage.Variable && w.isSet(p.Name, spelt) {
			word.WriteString(spelt)
			continue
		}
		value := w.knownPath(spelt)
		if value == "" {
			value = valueFor(p, arg.Spelt, parameter)
			w.filled = append(w.filled, value)
		}
		word.WriteString(quoteWithin(p.Quote, value))
	}
	after := arg.Spelt[end:]
	if end > 0 && strings.Trim(after, ".…") == "" { // as in <file>...
		after = ""
	}
	return word.String() + after
}

// isSet reports whether the shell can be left to expand a variable.
func (w *writer) isSet(name, spelt string) bool {
	isExported := slices.ContainsFunc(w.exports, func(s setting) bool { return s.name == name })
	hasDefault := strings.Contains(spelt, ":-") && shell.IsInert(spelt) && !usage.IsPlaceholder(name)
	return isExported || hasDefault || lang.OneOf("HOME", "PATH", "TMPDIR", "PYTHONPATH", "NODE_PATH")(name)
}

// knownPath returns the folder that a placeholder stands for, or "".
func (w *writer) knownPath(spelt string) string {
	if slices.Contains([]string{"$PWD", "${PWD}", "$(pwd)", "`pwd`"}, spelt) {
		return w.dir
	}
	if dir := w.host().Placeholders[spelt]; dir != "" {
		return dir
	}
	if ref := w.skill.Resolve(w.line, spelt); ref.Anchor == usage.SkillDir {
		return w.path(ref.Name)
	}
	return ""
}

// quoteWithin returns text as it is to be written within a quotation mark, or within none if that is 0.
func quoteWithin(mark byte, text string) string {
	quoted := shell.Quote(text)
	if mark == 0 || quoted == text {
		return quoted
	}
	return string(mark) + quoted + string(mark)
}

// value returns a variable's value, unless that is the user's to give.
func (w *writer) value(s shell.Setting) (string, bool) {
	if ref := w.skill.Resolve(w.line, "$"+s.Name); ref.Anchor == usage.SkillDir && strings.Contains(s.Name, "SKILL") {
		return shell.Quote(w.path(ref.Name)), true
	}
	own := w.writer(w.line, w.dir)
	own.inValue = true
	var word string
	if strings.HasSuffix(s.Name, "PATH") && strings.Contains(s.Value, ":") && !strings.Contains(s.Value, " ") {
		word = strings.Join(own.words(strings.Split(s.Value, ":")), ":")
	} else {
		word = own.word(s.Spelt)
	}
	// A job's own variables keep commands inside it, and its interpreters observed.
	isJobs := slices.Contains([]string{"HOME", "TMPDIR", "VIRTUAL_ENV", "NODE_OPTIONS", "BASH_ENV"}, s.Name) ||
		s.Name == "PATH" && !strings.Contains(word, "PATH")
	return word, len(own.filled) == 0 && !lang.IsSecretName(s.Name) && !isJobs && shell.IsInert(word)
}

// settings returns the NAME=VALUE words that the line has before its command, or gives to env.
func (w *writer) settings() (words []string) {
	e := w.line.Example
	all := slices.Clone(e.Settings)
	for _, word := range e.Spelt[:len(e.Args)-len(shell.Unwrap(e.Args))] {
		if examples := shell.Examples(word); len(examples) > 0 && len(examples[0].Args) == 0 {
			all = append(all, examples[0].Settings...)
		}
	}
	for _, s := range all {
		if word, ok := w.value(s); ok {
			words = append(words, s.Name+"="+word)
		}
	}
	return words
}
