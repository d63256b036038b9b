package argv

import (
	"slices"
	"strings"

	js "github.com/ije/esbuild-internal/js_ast"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/node/tree"
)

// command is one of commander's, as the file sets it up.
type command struct {
	lang.CLI
	subcommands []*command
	hasAction   bool
	// lenient is set if it takes unknown options, and open if it may have anything that was not seen.
	lenient, open bool
}

// commander goes through a whole file, since any statement may add to a command.
type commander struct {
	*program
	// shared is the program that the package exports.
	shared *command
	// commands has what each expression that was looked at stands for, which may be nil.
	commands map[js.E]*command
}

// commanderSettings are the methods that return their command and change nothing of what it takes.
var commanderSettings = lang.OneOf("name", "description", "summary", "usage", "addHelpText", "showHelpAfterError",
	"showSuggestionAfterError", "configureHelp", "configureOutput", "exitOverride", "hook", "allowExcessArguments",
	"enablePositionalOptions", "storeOptionsAsProperties", "parse", "parseAsync")

// commanderQueries are the members that only tell something of a command.
var commanderQueries = lang.OneOf("opts", "optsWithGlobals", "args", "help", "outputHelp", "helpInformation", "error",
	"getOptionValue", "getOptionValueSource", "catch", "then", "finally")

// readCommander returns the command line of program.parse(), or nil.
func (p *program) readCommander(e js.Expr) *lang.CLI {
	owner, method, arguments := tree.Method(e)
	isParse := (method == "parse" || method == "parseAsync") && strings.Contains(p.Text, "commander")
	if !isParse || len(arguments) > 1 || len(arguments) == 1 && !p.startsAt(arguments[0], -2) {
		return nil
	}
	c := commander{program: p, shared: &command{}, commands: map[js.E]*command{}}
	root := c.commandOf(owner)
	if root == nil {
		return nil
	}
	c.shared.open = c.shared.open || p.othersUse("commander") // which can add to the shared program
	c.visit(tree.Block(p.Statements))
	return root.finish(maxAliases)
}

// visit applies each call on a command, and opens one that goes where it cannot be followed.
func (c *commander) visit(n tree.Node) {
	_, method, _ := tree.Method(n.Expr())
	_, member := tree.Member(n.Expr())
	isFollowed := method == "addCommand" || commanderQueries(member) || commanderSettings(member)
	switch n.Data.(type) {
	case *js.SExpr, *js.SLocal, *js.EAwait:
		isFollowed = true
	}
	c.commandOf(n.Expr())
	n.Children(func(child tree.Node) {
		if call, ok := n.Data.(*js.ECall); ok && method != "" && child.Data == any(call.Target.Data) {
			owner, _ := tree.Member(call.Target)
			c.visit(tree.Expr(owner))
			return
		}
		if passed := c.commandOf(child.Expr()); passed != nil && !isFollowed {
			passed.open = true
		}
		c.visit(child)
	})
	if local, ok := n.Data.(*js.SLocal); ok {
		for _, d := range local.Decls {
			v := c.Declared(d.Binding)
			if kept := c.commandOf(d.ValueOrNil); kept != nil && v != nil && v.Assignments != 1 {
				kept.open = true
			}
		}
	}
}

func (c *commander) commandOf(e js.Expr) *command {
	known, ok := c.commands[e.Data]
	if !ok && e.Data != nil {
		c.commands[e.Data] = nil // in case it is made of itself
		known = c.evaluate(e)
		c.commands[e.Data] = known
	}
	return known
}

func (c *commander) evaluate(e js.Expr) *command {
	if path := c.Path(e); path == "commander.program" || path == "commander" {
		return c.shared
	}
	if v := c.Variable(e); v != nil {
		return c.commandOf(v.Value())
	}
	if made, ok := e.Data.(*js.ENew); ok && c.Path(made.Target) == "commander.Command" {
		name, ok := c.String(tree.At(made.Args, 0))
		if !ok {
			return &command{}
		}
		return &command{CLI: lang.CLI{Names: []string{name}}}
	}
	owner, method, arguments := tree.Method(e)
	if method == "" || commanderQueries(method) {
		return nil
	}
	if receiver := c.commandOf(owner); receiver != nil {
		return c.apply(receiver, method, arguments)
	}
	return nil
}

// apply returns what a method returns.
func (c *commander) apply(to *command, method string, arguments []js.Expr) *command {
	text, understood := c.String(tree.At(arguments, 0))
	switch method {
	case "option", "requiredOption":
		option := optionOf(text)
		option.Required = method == "requiredOption" && len(arguments) < 3 // the third may be a default
		understood = to.addOption(option)
	case "addOption":
		understood = to.addOption(c.optionObject(tree.At(arguments, 0)))
	case "version", "helpOption":
		flags, ok := c.String(tree.At(arguments, 1))
		if method == "helpOption" {
			flags = text
		} else if !ok {
			flags = "-V, --version"
		}
		option := optionOf(flags)
		option.Ends = true
		understood = to.addOption(option)
	case "argument", "arguments":
		to.Positionals = append(to.Positionals, positionalsOf(strings.Fields(text))...)
	case "name":
		to.Names = append(to.Names, text)
		understood = true
	case "alias":
		to.Names = append(to.Names, text)
	case "command":
		return c.addCommand(to, text, arguments)
	case "addCommand":
		sub := c.commandOf(tree.At(arguments, 0))
		understood = sub != nil && len(arguments) == 1
		if understood {
			to.subcommands = append(to.subcommands, sub)
		}
	case "action":
		to.hasAction = true
		understood = true
	case "allowUnknownOption":
		to.lenient = true
		understood = true
	default:
		understood = commanderSettings(method)
	}
	to.open = to.open || !understood
	return to
}

func (c *commander) addCommand(to *command, usage string, arguments []js.Expr) *command {
	words := strings.Fields(usage)
	if len(words) == 0 || words[0] == "*" {
		to.open = true
		return &command{}
	}
	sub := &command{CLI: lang.CLI{Names: words[:1:1], Positionals: positionalsOf(words[1:])}}
	to.subcommands = append(to.subcommands, sub)
	if len(arguments) > 1 { // it may be the default, or a program of its own
		to.open = true
		sub.open = true
	}
	return sub
}

func (c *command) addOption(option lang.Parameter) bool {
	if len(option.Names) == 0 {
		return false
	}
	c.Options = append(c.Options, option)
	return true
}

// optionObject reads new Option(flags) with the calls that follow it. What it cannot read has no names.
func (c *commander) optionObject(e js.Expr) lang.Parameter {
	var choices []string
	var methods []string
	for {
		owner, method, arguments := tree.Method(e)
		if method == "" {
			break
		}
		if method == "choices" {
			choices, _ = c.Strings(tree.At(arguments, 0))
		}
		methods = append(methods, method)
		e = owner
	}
	made, ok := c.Resolve(e).Data.(*js.ENew)
	if !ok {
		return lang.Parameter{}
	}
	flags, _ := c.String(tree.At(made.Args, 0))
	option := optionOf(flags)
	if !slices.Contains(methods, "argParser") {
		option.Choices = choices
	}
	option.Required = slices.Equal(methods, []string{"makeOptionMandatory"})
	return option
}

// optionOf reads flags such as "-o, --out <file>".
func optionOf(flags string) lang.Parameter {
	option := lang.Parameter{Greedy: true}
	for _, word := range strings.FieldsFunc(flags, func(r rune) bool { return strings.ContainsRune(" ,|", r) }) {
		if !isFlag(word) {
			break
		}
		option.Names = append(option.Names, word)
	}
	if strings.Contains(flags, "<") {
		option.Min = 1
	}
	if strings.ContainsAny(flags, "<[") {
		option.Max = 1
	}
	if strings.Contains(flags, "...") {
		option.Max = lang.Unbounded
	}
	return option
}

// positionalsOf reads words such as "<file>" and "[more...]", as commander and yargs both write them.
func positionalsOf(words []string) (all []lang.Parameter) {
	for _, word := range words {
		p := lang.Parameter{Names: []string{strings.Trim(word, "<>[].")}, Max: 1}
		if strings.HasPrefix(word, "<") {
			p.Min = 1
		}
		if strings.Contains(word, "..") {
			p.Max = lang.Unbounded
		}
		all = append(all, p)
	}
	return all
}

func (c *command) finish(depth int) *lang.CLI {
	if c.open || depth == 0 {
		return &lang.CLI{Names: c.Names}
	}
	cli := c.CLI
	cli.Inherits = true
	cli.AllOptions = !c.lenient
	cli.Options = append(slices.Clip(cli.Options), lang.Parameter{Names: []string{"-h", "--help"}, Ends: true})
	if len(c.subcommands) == 0 {
		return &cli
	}
	cli.AllSubcommands = !c.hasAction && !c.lenient && len(c.Positionals) == 0
	cli.Positionals = nil
	for _, sub := range c.subcommands {
		if len(sub.Names) == 0 || slices.Contains(sub.Names, "") {
			return &lang.CLI{Names: c.Names}
		}
		cli.Subcommands = append(cli.Subcommands, sub.finish(depth-1))
	}
	return &cli
}
