package lang

import (
	"slices"
	"strconv"
	"strings"
)

// Word is an argument of a documented command.
type Word struct {
	Text string
	// Open is set for a placeholder, which may stand for any value.
	Open bool
	// Many is set too if it may stand for several words, or for none.
	Many bool
}

// Objection is a reason for a parser to refuse a command line.
type Objection int

// Objections.
const (
	UnknownOption Objection = iota
	UnknownSubcommand
	NotAChoice
	WrongType
	NoValue
	UnwantedValue
	Surplus
	MissingParameter
	MissingSubcommand
)

// Mismatch is a part of a command line that its parser refuses.
type Mismatch struct {
	Objection Objection
	// Text is the word that is refused; "" for something that is missing.
	Text string
	// Parameter is the one concerned, if there is one.
	Parameter *Parameter
	// TakenBy is set for a missing positional if that option took what was probably meant for it.
	TakenBy *Parameter
	// Path is the script's CLI, and then that of each subcommand down to the one that refuses.
	Path []*CLI
}

// Match is how a parser takes a command line.
type Match struct {
	// Values has, for each word, the parameter that it gives a value to, or nil.
	Values     []*Parameter
	Mismatches []Mismatch
	// Path is as in Mismatch, as far as the words lead.
	Path []*CLI
}

// Match reads a command line as the parser would, and finds only what that is sure to refuse.
func (c *CLI) Match(words []Word) Match {
	m := matcher{words: words, given: map[*Parameter]bool{}}
	m.Values = make([]*Parameter, len(words))
	for level := c; level != nil; {
		m.Path = append(m.Path, level)
		level = m.readLevel(level)
	}
	if m.ended || slices.ContainsFunc(words, func(w Word) bool { return w.Text == "-h" || w.Text == "--help" }) {
		return Match{Values: m.Values, Path: m.Path}
	}
	// One mistake often looks like several, as a misspelt option also leaves the right one out.
	if len(m.Mismatches) == 0 && !m.mayHoldMore {
		m.findMissingOptions()
		m.Mismatches = m.missing
	}
	return m.Match
}

type matcher struct {
	Match
	words []Word
	next  int
	given map[*Parameter]bool
	// missing is what is left out, unless mayHoldMore.
	missing []Mismatch
	// mayHoldMore is set once a word that is not understood may stand for anything else.
	mayHoldMore bool
	// adrift is set once it is not known which positional a word is.
	adrift bool
	// ended is set by an option such as --help.
	ended bool
	// takenBy is the last option that took more words than it needs, since it takes all.
	takenBy *Parameter
	// literal is set after "--".
	literal bool
}

func (m *matcher) mismatch(objection Objection, text string, p *Parameter) Mismatch {
	return Mismatch{Objection: objection, Text: text, Parameter: p, Path: slices.Clone(m.Path)}
}

func (m *matcher) refuse(objection Objection, text string, p *Parameter) {
	m.Mismatches = append(m.Mismatches, m.mismatch(objection, text, p))
}

// readLevel takes the words of one command, and returns the subcommand that they lead to.
func (m *matcher) readLevel(c *CLI) *CLI {
	var positionals []int
	least, most := c.positionalRange()
	for m.next < len(m.words) {
		at := m.next
		word := m.words[at]
		m.next++
		m.ended = m.ended || c.ByPosition && AsksForHelp(word.Text)
		switch {
		case word.Text == "--" && !c.ByPosition:
			m.adrift = m.adrift || m.literal // parsers differ on a second one
			m.literal = true
		case m.isOption(word) && !c.ByPosition:
			m.readOption(c, at)
		case word.Many:
			m.loseTrack()
		case len(c.Subcommands) > 0 && (len(positionals) >= least || m.adrift):
			m.bind(c, positionals)
			return m.enter(c, word, least == most)
		default:
			positionals = append(positionals, at)
		}
	}
	m.bind(c, positionals)
	if c.NeedsSubcommand {
		m.missing = append(m.missing, m.mismatch(MissingSubcommand, "", nil))
	}
	return nil
}

// enter returns the subcommand that a word names. placed is set if the word can be nothing else.
func (m *matcher) enter(c *CLI, word Word, placed bool) *CLI {
	sub := c.Subcommand(word.Text)
	if sub != nil && placed && !word.Open && !m.adrift {
		return sub
	}
	if placed && c.AllSubcommands && !word.Open && !m.adrift && word.Text != "help" {
		objection := UnknownSubcommand
		if m.isOption(word) {
			objection = UnknownOption
		}
		m.refuse(objection, word.Text, nil)
	}
	m.mayHoldMore = true
	return nil
}

// AsksForHelp is for the words that a script does well to answer with its usage.
var AsksForHelp = OneOf("help", "--help", "-h")

// positionalRange returns how many words the positionals take.
func (c *CLI) positionalRange() (least, most int) {
	for _, p := range c.Positionals {
		least += p.Min
		most += p.Max
	}
	if slices.ContainsFunc(c.Positionals, func(p Parameter) bool { return p.Max == Unbounded }) {
		most = Unbounded
	}
	return least, most
}

// bind shares words out among the positionals: each takes as many as it can while leaving enough for the rest.
func (m *matcher) bind(c *CLI, positionals []int) {
	least, _ := c.positionalRange()
	spare := max(len(positionals)-least, 0)
	open := slices.ContainsFunc(positionals, func(at int) bool { return m.words[at].Open })
	sure := !m.adrift
	for i := range c.Positionals {
		p := &c.Positionals[i]
		extra := spare
		if p.Max != Unbounded {
			extra = min(spare, p.Max-p.Min)
		}
		spare -= extra
		if len(positionals) < p.Min {
			missing := m.mismatch(MissingParameter, "", p)
			missing.TakenBy = m.takenBy
			m.missing = append(m.missing, missing)
			return
		}
		sure = sure && (p.Min == p.Max || i == len(c.Positionals)-1)
		for _, at := range positionals[:p.Min+extra] {
			m.Values[at] = p
			if sure && !m.words[at].Open {
				m.checkValue(p, m.words[at].Text)
			}
		}
		positionals = positionals[p.Min+extra:]
	}
	if len(positionals) == 0 {
		return
	}
	// A placeholder that no positional takes stands for options.
	m.mayHoldMore = m.mayHoldMore || open
	if c.AllPositionals && !m.adrift && !open {
		m.refuse(Surplus, m.words[positionals[0]].Text, nil)
	}
}

func (m *matcher) isOption(word Word) bool {
	name, _, _ := strings.Cut(word.Text, "=")
	if m.literal || len(name) < 2 || name[0] != '-' || strings.ContainsAny(name, " \n") {
		return false
	}
	return !strings.ContainsAny(name[1:2], "0123456789.") || m.find(name) != nil
}

// find returns the option with a name that the current command takes, or nil.
func (m *matcher) find(name string) *Parameter {
	for _, c := range slices.Backward(m.Path) {
		if p := c.Option(name); p != nil || !c.Inherits {
			return p
		}
	}
	return nil
}

// Option returns the command's own option with a name, or nil.
func (c *CLI) Option(name string) *Parameter {
	for i := range c.Options {
		if slices.Contains(c.Options[i].Names, name) {
			return &c.Options[i]
		}
	}
	return nil
}

// Abbreviated returns the command's own options that a prefix may stand for.
func (c *CLI) Abbreviated(prefix string) []*Parameter {
	var options []*Parameter
	begins := func(name string) bool { return strings.HasPrefix(name, prefix) }
	// argparse takes a prefix of an option with one dash, such as -out, whatever it is told.
	allowed := c.Abbreviates || !strings.HasPrefix(prefix, "--")
	for i := range c.Options {
		if allowed && slices.ContainsFunc(c.Options[i].Names, begins) {
			options = append(options, &c.Options[i])
		}
	}
	return options
}

func (m *matcher) readOption(c *CLI, at int) {
	name, value, joined := strings.Cut(m.words[at].Text, "=")
	if p := m.find(name); p != nil {
		m.take(p, at, value, joined)
		return
	}
	candidates := c.Abbreviated(name)
	switch {
	case name[1] != '-' && m.find(name[:2]) != nil && len(candidates) == 0:
		m.readCluster(at)
	case len(candidates) == 1:
		m.take(candidates[0], at, value, joined)
	case len(candidates) > 1 || m.words[at].Open && !joined:
		m.loseTrack()
	default:
		m.unknownOption(name)
	}
}

// readCluster reads short options that are run together, as in -vo out or -n5.
func (m *matcher) readCluster(at int) {
	for rest := m.words[at].Text[1:]; rest != ""; rest = rest[1:] {
		p := m.find("-" + rest[:1])
		if p == nil {
			m.unknownOption(m.words[at].Text)
			return
		}
		if p.Max != 0 {
			m.take(p, at, strings.TrimPrefix(rest[1:], "="), len(rest) > 1)
			return
		}
		m.take(p, at, "", false)
	}
}

func (m *matcher) unknownOption(name string) {
	if m.knowsAllOptions() && (name[1] == '-' || !m.Path[len(m.Path)-1].AnyShort) {
		m.refuse(UnknownOption, name, nil)
	}
	m.loseTrack()
}

func (m *matcher) knowsAllOptions() bool {
	for _, c := range slices.Backward(m.Path) {
		if !c.AllOptions || !c.Inherits {
			return c.AllOptions
		}
	}
	return true
}

// loseTrack is for an option of which it is not known what it means or how many values it takes.
func (m *matcher) loseTrack() {
	m.adrift = true
	m.mayHoldMore = true
}

// take gives an option its values. value is the one that is joined to it, if one is.
func (m *matcher) take(p *Parameter, at int, value string, joined bool) {
	m.given[p] = true
	m.ended = m.ended || p.Ends
	if joined {
		m.Values[at] = p
		if p.Max == 0 {
			m.refuse(UnwantedValue, value, p)
		} else if !m.words[at].Open {
			m.checkValue(p, value)
		}
		return
	}
	taken := 0
	open := false
	for ; m.next < len(m.words) && taken != p.Max; m.next++ {
		word := m.words[m.next]
		if m.isOption(word) && (!p.Greedy || taken >= p.Min) {
			break
		}
		m.Values[m.next] = p
		taken++
		open = open || word.Open
		m.mayHoldMore = m.mayHoldMore || word.Many
		if !word.Open {
			m.checkValue(p, word.Text)
		}
	}
	if taken < p.Min && !open {
		m.refuse(NoValue, m.words[at].Text, p)
	}
	switch {
	case p.TakesAll && taken > p.Min && !m.mayHoldMore:
		m.takenBy = p
	case p.Min != p.Max && taken > p.Min, open && p.Min > 1: // other parsers differ on who gets such words
		m.loseTrack()
	}
}

func (m *matcher) checkValue(p *Parameter, text string) {
	if len(p.Choices) > 0 && !slices.Contains(p.Choices, text) && !p.hasEqualNumber(text) {
		m.refuse(NotAChoice, text, p)
	} else if !p.Type.admits(text) {
		m.refuse(WrongType, text, p)
	}
}

// hasEqualNumber reports whether text is another way to write one of the choices, as 05 is of 5.
func (p *Parameter) hasEqualNumber(text string) bool {
	number, ok := parseNumber(text)
	return ok && (p.Type == Integer || p.Type == Number) && slices.ContainsFunc(p.Choices, func(choice string) bool {
		other, _ := parseNumber(choice)
		return other == number
	})
}

func (t ValueType) admits(text string) bool {
	if t != Integer && t != Number {
		return true
	}
	_, ok := parseNumber(text)
	return ok && (t == Number || strings.Trim(text, "+-_ 0123456789") == "")
}

func parseNumber(text string) (float64, bool) {
	number, err := strconv.ParseFloat(strings.ReplaceAll(strings.TrimSpace(text), "_", ""), 64)
	return number, err == nil
}

func (m *matcher) findMissingOptions() {
	for depth, c := range m.Path {
		lack := func(p *Parameter) {
			m.missing = append(m.missing, Mismatch{Objection: MissingParameter, Parameter: p, Path: m.Path[:depth+1]})
		}
		for i := range c.Options {
			if p := &c.Options[i]; p.Required && !m.given[p] {
				lack(p)
			}
		}
		for _, names := range c.NeedsOneOf {
			if !slices.ContainsFunc(names, func(name string) bool { return m.given[c.Option(name)] }) {
				lack(&Parameter{Names: []string{strings.Join(names, " or ")}})
			}
		}
	}
}
