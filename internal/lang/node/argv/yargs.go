package argv

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	js "github.com/ije/esbuild-internal/js_ast"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/node/tree"
)

// link is one call in a chain of them.
type link struct {
	method    string
	arguments []js.Expr
}

// chain returns the start of a.b().c(), and the calls in their order.
func chain(e js.Expr) (start js.Expr, links []link) {
	for {
		owner, method, arguments := tree.Method(e)
		if method == "" {
			slices.Reverse(links)
			return e, links
		}
		links = append(links, link{method, arguments})
		e = owner
	}
}

var (
	yargsParses   = lang.OneOf("parse", "parseSync", "parseAsync")
	yargsSettings = lang.OneOf("scriptName", "usage", "example", "epilog", "epilogue", "wrap", "check", "demandCommand",
		"recommendCommands", "showHelpOnFail", "group", "conflicts", "implies", "locale", "help", "version")
)

// yargs is a command that one chain of calls sets up.
type yargs struct {
	*program
	cli                           lang.CLI
	strictOptions, strictCommands bool
	commands                      []link
}

// readYargs returns the command line of a strict chain from yargs(...) to .argv or .parse(), or nil.
func (p *program) readYargs(e js.Expr) *lang.CLI {
	owner, last := tree.Member(e)
	if last != "argv" {
		var arguments []js.Expr
		owner, last, arguments = tree.Method(e)
		if !yargsParses(last) || len(arguments) > 0 {
			return nil
		}
	}
	start, links := chain(owner)
	if call, ok := start.Data.(*js.ECall); ok && p.Loaded(tree.Expr(start)) == "" {
		if len(call.Args) != 1 || !p.startsAt(call.Args[0], 0) {
			return nil
		}
		start = call.Target
	} else if !ok { // other statements may have set up a yargs that has a name
		return nil
	}
	y := yargs{program: p}
	if path := p.Path(start); path != "yargs" && path != "yargs/yargs" || !y.read(links) {
		return nil
	}
	for _, name := range []string{"--help", "--version"} {
		if y.cli.Option(name) == nil {
			y.cli.Options = append(y.cli.Options, lang.Parameter{Names: []string{name}, Ends: true})
		}
	}
	return y.finish()
}

// read reports whether all the calls are understood.
func (y *yargs) read(links []link) bool {
	for _, l := range links {
		if !y.apply(l) {
			return false
		}
	}
	return true
}

func (y *yargs) apply(l link) bool {
	name, hasName := y.String(tree.At(l.arguments, 0))
	switch l.method {
	case "strict", "strictOptions", "strictCommands":
		y.strictOptions = y.strictOptions || l.method != "strictCommands"
		y.strictCommands = y.strictCommands || l.method != "strictOptions"
		return len(l.arguments) == 0
	case "option", "options", "positional":
		if hasName {
			return y.addOption(name, tree.At(l.arguments, 1), l.method != "positional")
		}
		return y.addOptions(tree.At(l.arguments, 0))
	case "alias":
		other, ok := y.String(tree.At(l.arguments, 1))
		y.cli.Options = append(y.cli.Options, lang.Parameter{
			Names: slices.Concat(yargsSpellings(name), yargsSpellings(other)),
			Max:   lang.Unbounded,
			Ends:  name == "help" || other == "help",
		})
		// Either name may now meet a demand for the other.
		for i := range y.cli.Options {
			option := &y.cli.Options[i]
			option.Required = option.Required && option.Names[0] != "--"+name && option.Names[0] != "--"+other
		}
		return hasName && ok
	case "command":
		y.commands = append(y.commands, l)
		return hasName && !strings.ContainsAny(name, "$*") && strings.TrimSpace(name) != ""
	case "help":
		return !hasName || name == "help"
	case "version":
		return len(l.arguments) < 2
	case "usage":
		return len(l.arguments) == 1 // with more, it makes a default command
	}
	return yargsSettings(l.method)
}

func (y *yargs) addOptions(object js.Expr) bool {
	options, ok := y.Fields(object)
	for _, name := range slices.Sorted(maps.Keys(options)) {
		ok = ok && y.addOption(name, options[name], true)
	}
	return ok
}

func (y *yargs) addOption(name string, settings js.Expr, mayDemand bool) bool {
	fields, ok := y.Fields(settings)
	aliases, isList := y.Strings(fields["alias"])
	if alias, isText := y.String(fields["alias"]); isText {
		aliases = []string{alias}
	} else if !isList && fields["alias"].Data != nil {
		return false
	}
	option := lang.Parameter{Names: yargsSpellings(name), Max: lang.Unbounded}
	for _, alias := range aliases {
		option.Names = append(option.Names, yargsSpellings(alias)...)
	}
	demanded, _ := y.flag(fields["demandOption"], false)
	option.Required = mayDemand && demanded && fields["default"].Data == nil && y.cli.Option("--"+name) == nil
	kind, _ := y.String(fields["type"])
	isSingle := kind != "array" && kind != "boolean" && fields["array"].Data == nil && fields["nargs"].Data == nil
	if choices, ok := y.Strings(fields["choices"]); ok && isSingle && fields["coerce"].Data == nil {
		option.Choices = choices
	}
	if isSingle && (option.Required && kind != "" || len(option.Choices) > 0) {
		option.Min = 1
		option.Max = 1
	}
	y.cli.Options = append(y.cli.Options, option)
	return ok
}

// yargsSpellings returns a name as it is, in camel case and with dashes, each also negated.
func yargsSpellings(name string) (all []string) {
	var camel, dashed strings.Builder
	afterDash := false
	for _, r := range name {
		if unicode.IsUpper(r) {
			dashed.WriteByte('-')
		}
		dashed.WriteRune(unicode.ToLower(r))
		if afterDash {
			r = unicode.ToUpper(r)
		}
		afterDash = r == '-'
		if !afterDash {
			camel.WriteRune(r)
		}
	}
	if len(name) == 1 {
		return []string{"--" + name, "-" + name}
	}
	for _, spelling := range slices.Compact([]string{name, camel.String(), dashed.String()}) {
		all = append(all, "--"+spelling, "--no-"+spelling)
	}
	return all
}

func (y *yargs) finish() *lang.CLI {
	if len(y.commands) == 0 {
		y.cli.AllOptions = y.strictOptions
		return &y.cli
	}
	// Options may stand on either side of a command, so each command checks them, and none is demanded above it.
	for i := range y.cli.Options {
		y.cli.Options[i].Required = false
	}
	y.cli.AllSubcommands = y.strictCommands
	y.cli.Positionals = nil
	for _, l := range y.commands {
		y.cli.Subcommands = append(y.cli.Subcommands, y.subcommand(l.arguments))
	}
	return &y.cli
}

func (y *yargs) subcommand(arguments []js.Expr) *lang.CLI {
	usage, _ := y.String(arguments[0])
	words := strings.Fields(usage)
	sub := yargs{program: y.program, strictOptions: y.strictOptions, strictCommands: y.strictCommands}
	sub.cli = lang.CLI{Names: words[:1], Options: slices.Clone(y.cli.Options)}
	for _, p := range positionalsOf(words[1:]) {
		for name := range strings.SplitSeq(p.Names[0], "|") { // each may be given as an option too
			sub.cli.Options = append(sub.cli.Options, lang.Parameter{Names: yargsSpellings(name), Max: lang.Unbounded})
		}
	}
	if !sub.build(tree.At(arguments, 2)) {
		return &lang.CLI{Names: words[:1]}
	}
	return sub.finish()
}

// build reads a command's builder: an object of options, or a function that is one chain of calls.
func (y *yargs) build(builder js.Expr) bool {
	y.left--
	function, isFunction := y.Function(builder)
	switch {
	case y.left < 0:
		return false
	case !isFunction:
		return builder.Data == nil || y.addOptions(builder)
	case len(function.Body) == 0:
		return true
	case len(function.Body) > 1 || len(function.Parameters) == 0:
		return false
	}
	var value js.Expr
	switch d := function.Body[0].Data.(type) {
	case *js.SReturn:
		value = d.ValueOrNil
	case *js.SExpr:
		value = d.Value
	}
	start, links := chain(value)
	v := y.Variable(start)
	return v != nil && v == y.Declared(function.Parameters[0].Binding) && y.read(links)
}
