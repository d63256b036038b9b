package smoke

import (
	"cmp"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill/usage"
	"skill-publish-verify/internal/sys/lazy"
)

var (
	subcommandName = lazy.Regexp(`(?i)^(?:sub-?)?(?:command|cmd|action|operation|verb)$`)
	// hasBlanks matches text that a user is to complete.
	hasBlanks   = lazy.Regexp(`\.\.\.|…|<[\pL][\w -]*>|\{\{|\$[({A-Z]`)
	nameWord    = lazy.Regexp(`[A-Z]?[a-z]+|[A-Z]+`)
	extension   = lazy.Regexp(`\.[a-z]\w{0,4}$`)
	notLatin    = lazy.Regexp(`^[^\PL\p{Latin}]+\d?$`)
	lowerWord   = lazy.Regexp(`^[a-z]+(?:[_-][a-z]+)*$`)
	syntaxLabel = lazy.Regexp(`(?i)^\W*(?:\w+ ){0,2}(?:syntax|synopsis|signature|general form)(?: is)?\W*$`)
	// leadingNumber matches the start of a range such as <1-10>.
	leadingNumber = lazy.Regexp(`^\d+(?:\.\d+)?\b`)
)

// samples are values by the words that name them. The names are reserved ones, which lead nowhere.
var samples = []struct{ words, value string }{
	{"url uri link endpoint website webhook", "https://example.com/sample"},
	{"email", "sample@example.com"},
	{"domain host hostname", "example.com"},
	{"ip", "192.0.2.1"},
	{"port", "8765"},
	{"date day since until yyyy dd", "2024-01-15"},
	{"time", "12:30"},
	{"year", "2024"},
	{"version", "1.2.3"},
	{"lang language locale", "en"},
	{"uuid guid", "00000000-0000-4000-8000-000000000000"},
	{"n num number count limit max min size width height depth top page pages index id pid amount price quantity " +
		"int integer float seconds secs ms minutes hours days weeks months timeout interval duration threshold " +
		"percent rate score lat lon latitude longitude x y k", sampleNumber},
}

const (
	sampleNumber = "7"
	samplePrefix = "sample-"
)

// valueFor makes up a value for a placeholder in a word. parameter may be nil.
func valueFor(p usage.Placeholder, word string, parameter *lang.Parameter) string {
	if parameter == nil {
		parameter = &lang.Parameter{}
	}
	first, _, isChoice := strings.Cut(p.Name, "|")
	if !isChoice && p.Kind == usage.Bracketed && !strings.Contains(p.Name, " ") {
		first, _, isChoice = strings.Cut(p.Name, ",") // as argparse writes them
	}
	first = strings.TrimSpace(first)
	isWhole := strings.Trim(word[:p.Start]+word[p.End:], `"'.…`) == "" || strings.HasPrefix(word, "-")
	switch {
	case isWhole && len(parameter.Choices) > 0 && !slices.Contains(parameter.Choices, first):
		return parameter.Choices[0]
	case isChoice, slices.Contains(parameter.Choices, first):
		return first
	case leadingNumber().MatchString(p.Name) && p.Kind == usage.Bracketed:
		return leadingNumber().FindString(p.Name)
	case parameter.Type == lang.Integer, parameter.Type == lang.Number:
		return sampleNumber
	case p.Kind == usage.Sample && strings.ContainsAny(p.Name, "/=@ "): // which has the right form as it is
		return p.Name
	}
	name := p.Name
	if len(parameter.Names) > 0 && isWhole && (p.Kind == usage.Substitution || !nameWord().MatchString(name)) {
		name = parameter.Name()
	}
	value := valueNamed(name, parameter)
	if p.Kind == usage.Sample && name == p.Name && strings.HasPrefix(value, samplePrefix) {
		return p.Name // which may be a real value after all
	}
	return value
}

// valueNamed goes by the last word of a name, which says what the thing is: a start_date is a date.
func valueNamed(name string, parameter *lang.Parameter) string {
	suffix := extension().FindString(name)
	words := nameWord().FindAllString(strings.TrimSuffix(name, suffix), -1)
	last := ""
	if len(words) > 0 {
		last = strings.ToLower(words[len(words)-1])
	}
	if last == "json" && len(words) == 1 && suffix == "" {
		return "{}"
	}
	for _, sample := range samples {
		if suffix == "" && parameter.Type != lang.Path && slices.Contains(strings.Fields(sample.words), last) {
			return sample.value
		}
	}
	// The name is part of the value, so that what one command writes to <output> is not another's <input>.
	return samplePrefix + cmp.Or(strings.ToLower(strings.Join(words, "-")), "value") + suffix
}
