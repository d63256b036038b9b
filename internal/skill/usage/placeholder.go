package usage

import (
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

// Arg is an argument of a documented command.
type Arg struct {
	// Spelt is as the document has it, with its quotes and brackets.
	Spelt string
	// Placeholders are the parts of Spelt that a user must fill in. An argument with none is literal.
	Placeholders []Placeholder
	// Optional is set if it stands in [brackets], alone or with others.
	Optional bool
	// Rest is set if it stands for any number of arguments, as "...", $ARGUMENTS and <options> do.
	Rest bool
}

// Literal reports whether the argument is to be typed as it stands.
func (a Arg) Literal() bool { return len(a.Placeholders) == 0 && !a.Optional && !a.Rest }

// Placeholder is a part of a word that a user must fill in.
type Placeholder struct {
	// Start and End are offsets in the word as it is spelt.
	Start, End int
	// Name is without its brackets or its dollar sign. It is "a|b" for a choice.
	Name string
	Kind PlaceholderKind
	// Quote is the quotation mark that it stands within, or 0.
	Quote byte
}

// PlaceholderKind is how a placeholder is written.
type PlaceholderKind int

// Kinds of placeholder.
const (
	Bracketed    PlaceholderKind = iota // <file>, {name}, {{name}}, "[topic]", or a|b
	Variable                            // $VAR, ${VAR} or $1
	Substitution                        // $(command)
	Sample                              // FILE, YOUR_KEY or path/to/x, which a shell takes as it stands
)

var (
	variable  = lazy.Regexp(`^\$(?:\{([\w@*]+)[^{}]*(?:\{[^{}]*\}[^{}]*)*\}|([A-Za-z_]\w*|[\d@*]))`)
	bracketed = lazy.Regexp(`^(?:` + shell.AnglePlaceholder +
		`|\{\{[^{}"':\n]+\}\}|\{(?:[\pL_]|\d+,)[^{}"':\n]*\}|\[\pL[\pL\pN_ |/.-]*\])`)
	choice = lazy.Regexp(`^\(?[\w.-]+(?: ?\| ?[\w.-]+)+\)?$`)
	rest   = lazy.Regexp(`(?i)^["']?(?:\.\.\.|…|\$\{?(?:ARGUMENTS|ARGS|@|\*)\}?|` +
		`[<{\[]+(?:\w+[-_ ])?(?:options|opts|flags|args|arguments|params|parameters)[.…]*[>}\]]+|` +
		`(?-i:OPTIONS|ARGS|FLAGS))[.…]*["']?$`)
	sample = lazy.Regexp(`(?i:(?:^|/)path/to\b|(?:^|[^a-z])(?:your[-_ ]|x{3,}|yyyy)|[-_]here$)|\.\.\.|…|` +
		`^[A-Z]$|^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+(?:\.\w+)?$|` +
		`(?:^(?:[A-Z]+-)*|[/:=@])(?:` + sampleNouns + `)S?\d?(?:$|[/.:=,])`)
)

// sampleNouns are placeholders when they are in capitals. Other such words are values: GET, USD, AAPL.
const sampleNouns = `ACTION|ADDRESS|AMOUNT|ARG|BRANCH|CMD|COMMAND|COUNT|DATE|DEST|DIR|DIRECTORY|DOMAIN|DST|EMAIL|` +
	`FILE|FILENAME|FOLDER|FORMAT|HOST|ID|INPUT|KEY|KEYWORD|LANG|MESSAGE|MODE|MODEL|NAME|NUM|NUMBER|OUT|OUTPUT|OWNER|` +
	`PASSWORD|PATH|PATTERN|PORT|PROJECT|PROMPT|QUERY|REPO|SECOND|SLUG|SOURCE|SRC|SUBCOMMAND|SYMBOL|TARGET|TEXT|` +
	`TICKER|TITLE|TOKEN|TOPIC|TYPE|URL|USER|USERNAME|UUID|VALUE|VERSION`

// ReadArgs classes words as a document spells them.
func ReadArgs(spelt []string) []Arg {
	args := make([]Arg, len(spelt))
	depth := 0
	for i, word := range spelt {
		arg := Arg{Spelt: word, Placeholders: PlaceholdersIn(word), Rest: rest().MatchString(word)}
		arg.Optional = depth > 0 || strings.HasPrefix(word, "[")
		if arg.Optional {
			depth = max(0, depth+strings.Count(word, "[")-strings.Count(word, "]"))
		}
		if arg.Literal() && i > 0 && repeatsOption(spelt[i-1], word) {
			arg.Placeholders = []Placeholder{{End: len(word), Name: word, Kind: Sample}}
		}
		args[i] = arg
	}
	return args
}

// repeatsOption reports whether a value is only its option's name, as in "--shape SHAPE".
func repeatsOption(option, value string) bool {
	return strings.HasPrefix(option, "--") && value == strings.ToUpper(option[2:])
}

// PlaceholdersIn finds the placeholders in a word as a document spells it.
func PlaceholdersIn(word string) []Placeholder {
	if found := markedPlaceholders(word); len(found) > 0 {
		return found
	}
	start := 0
	if strings.HasPrefix(word, "-") && !strings.Contains(word, "|") || strings.HasPrefix(word, "--") {
		start = strings.IndexByte(word, '=') + 1
	}
	value := word[start:]
	if choice().MatchString(value) {
		return []Placeholder{{Start: start, End: len(word), Name: strings.Trim(value, "()")}}
	}
	bare := strings.Trim(value, `"'`)
	if !strings.HasPrefix(value, "-") && sample().MatchString(bare) {
		return []Placeholder{{Start: start, End: len(word), Name: bare, Kind: Sample}}
	}
	return nil
}

// markedPlaceholders finds those that have brackets or a dollar sign.
func markedPlaceholders(word string) (found []Placeholder) {
	var quote byte
	for i := 0; i < len(word); i++ {
		p := Placeholder{Start: i}
		switch c := word[i]; {
		case c == '\\' && quote != '\'':
			i++
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote != '\'' && (c == '`' || strings.HasPrefix(word[i:], "$(") || quote == 0 && isProcess(word[i:])):
			p.Kind = Substitution
			p.End = i + substitutionLength(word[i:])
		case quote != '\'' && c == '$':
			if match := variable().FindStringSubmatch(word[i:]); match != nil {
				p = Placeholder{Start: i, End: i + len(match[0]), Name: match[1] + match[2], Kind: Variable}
			}
		case c == '[' && i > 0 && !strings.ContainsAny(word[i-1:i], " =/") && (i > 1 || quote == 0): // as in a[b]
		case c == '<', c == '{', c == '[':
			text := bracketed().FindString(word[i:])
			p.End = i + len(text)
			p.Name = strings.Trim(text, "<>{}[] ")
		}
		if p.End > p.Start {
			p.Quote = quote
			found = append(found, p)
			i = p.End - 1
		}
	}
	return found
}

func isProcess(text string) bool {
	return strings.HasPrefix(text, "<(") || strings.HasPrefix(text, ">(")
}

func substitutionLength(text string) int {
	if text[0] == '`' {
		return min(len(text), strings.IndexByte(text[1:], '`')+2)
	}
	depth := 0
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			return i + 1
		}
	}
	return len(text)
}

// leavesOut reports whether some of a command's arguments are only hinted at.
func leavesOut(args []Arg) bool {
	return slices.ContainsFunc(args, func(a Arg) bool { return a.Rest || a.Optional })
}
