package lang

import (
	"cmp"
	"slices"
)

// CLI is the command line that a script, or one of its subcommands, takes.
// The zero CLI refuses nothing: each thing that it may refuse has to be known for certain.
type CLI struct {
	// Names are those of a subcommand, with its aliases.
	Names   []string    `json:"names"`
	Options []Parameter `json:"options"`
	// Positionals come before the subcommand, if there is one.
	Positionals []Parameter `json:"positionals"`
	Subcommands []*CLI      `json:"subcommands"`

	// AllOptions is set if any other option is refused. Options then has those for help too.
	AllOptions bool `json:"all_options"`
	// AllPositionals is set if any further positional is refused.
	AllPositionals bool `json:"all_positionals"`
	// AllSubcommands is set if any other subcommand is refused, or only prints the usage.
	AllSubcommands bool `json:"all_subcommands"`
	// NeedsSubcommand is set if it is a fault to give none.
	NeedsSubcommand bool `json:"needs_subcommand"`
	// NeedsOneOf has the sets of options, each by one of its names, of which one must be given.
	NeedsOneOf [][]string `json:"needs_one_of"`

	// Abbreviates is set if a prefix of a long option will do.
	Abbreviates bool `json:"abbreviates"`
	// Inherits is set if a subcommand also takes the options of the commands above it.
	Inherits bool `json:"inherits"`
	// ByPosition is set if words are read by their place alone, so that one with a dash is a positional too.
	ByPosition bool `json:"by_position"`
	// AnyShort is set if AllOptions holds only for those with two dashes.
	AnyShort bool `json:"any_short"`

	// Pooled is set if Options may have more than the script takes, such as those of another module's parser.
	Pooled bool `json:"pooled"`
	// Unread is set if the script never looks at its command line, so that an option has no effect.
	Unread bool `json:"unread"`
}

// Parameter is an option or a positional.
type Parameter struct {
	// Names are an option's spellings, with their dashes, or the name of a positional, if it has one.
	Names []string `json:"names"`
	// Min and Max bound how many words it takes as values. A switch has 0 and 0. Max may be Unbounded.
	Min int `json:"min"`
	Max int `json:"max"`
	// Required is set for an option that must be given. A positional must be if Min is above 0.
	Required bool `json:"required"`
	// Choices are the only values that it takes. There are none if any will do, or if they are not known.
	Choices []string  `json:"choices"`
	Type    ValueType `json:"type"`
	// Ends is set for an option such as --help, with which nothing else is required.
	Ends bool `json:"ends"`
	// Greedy is set if an option takes the next word for its value even if that starts with a dash.
	Greedy bool `json:"greedy"`
	// TakesAll is set if an option takes every word up to the next option, and leaves none for a positional.
	TakesAll bool `json:"takes_all"`
}

// Unbounded is the Max of a parameter that takes any number of values.
const Unbounded = -1

// ValueType is what a value must be. The zero ValueType is any text.
type ValueType string

// Types of value.
const (
	Integer ValueType = "integer"
	Number  ValueType = "number"
	Path    ValueType = "path"
)

// Name returns the longest of its names, or "".
func (p *Parameter) Name() string {
	if len(p.Names) == 0 {
		return ""
	}
	return slices.MaxFunc(p.Names, func(a, b string) int { return len(a) - len(b) })
}

// Subcommand returns the one with a name, or nil.
func (c *CLI) Subcommand(name string) *CLI {
	for _, sub := range c.Subcommands {
		if slices.Contains(sub.Names, name) {
			return sub
		}
	}
	return nil
}

// CLI returns the command line that a script takes, or nil if nothing is known of it.
func (s *Sources) CLI(script string) *CLI {
	source := s.Of(script)
	if source == nil || source.Arguments == nil {
		return nil
	}
	own := source.Arguments
	if own.CLI != nil && (own.CLI.AllOptions || !own.Strict) {
		return own.CLI
	}
	return cmp.Or(s.namedFlags(script), own.CLI)
}

// namedFlags is for a parser that is spread over files, or cannot be followed. It may take any long flag that the
// script names, or that anything which the script may load does. The result is nil if it may take others too.
func (s *Sources) namedFlags(script string) *CLI {
	var flags []string
	strict := false
	unread := true
	for name := range s.MaybeLoaded(script) {
		source := s.Of(name)
		if source == nil || source.Arguments == nil || source.Arguments.Open {
			return nil
		}
		flags = append(flags, source.Arguments.Flags...)
		strict = strict || source.Arguments.Strict
		unread = unread && source.Arguments.Unread
	}
	cli := &CLI{AllOptions: true, AnyShort: true, Abbreviates: true, Pooled: !unread, Unread: unread}
	if unread {
		// A script that works without its argument may still do what the user wants. One that does nothing cannot.
		cli.AllPositionals = s.Of(script).Arguments.NoEntry
		return cli
	}
	// A script that reads its arguments itself is not bound by the parser of a module that it imports.
	if !strict || s.Of(script).Arguments.Raw {
		return nil
	}
	slices.Sort(flags)
	for _, flag := range slices.Compact(flags) {
		cli.Options = append(cli.Options, Parameter{Names: []string{flag}, Max: Unbounded})
	}
	return cli
}
