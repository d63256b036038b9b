package argv

import (
	"maps"
	"slices"

	js "github.com/ije/esbuild-internal/js_ast"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/node/tree"
)

// readLibrary returns the command line of an expression that has a library parse it, or nil.
func (l *level) readLibrary(e js.Expr) *lang.CLI {
	if call, ok := e.Data.(*js.ECall); ok && l.Path(call.Target) == "util.parseArgs" {
		return l.readParseArgs(tree.At(call.Args, 0))
	}
	if l.index > 0 {
		return nil
	}
	if cli := l.readCommander(e); cli != nil {
		return cli
	}
	return l.readYargs(e)
}

// flag returns a setting that is true or false. ok is false for one that is not known.
func (p *program) flag(e js.Expr, byDefault bool) (value, ok bool) {
	if e.Data == nil {
		return byDefault, true
	}
	flag, ok := p.Resolve(e).Data.(*js.EBoolean)
	return ok && flag.Value, ok
}

// startsAt reports whether an expression is the arguments from an index on. One that is left out is all of them.
func (p *program) startsAt(e js.Expr, index int) bool {
	start, ok := p.list(e)
	return ok && start == index || e.Data == nil && index == 0
}

// readParseArgs reads the settings of util.parseArgs.
func (l *level) readParseArgs(settings js.Expr) *lang.CLI {
	config, isKnown := l.Fields(settings)
	strict, _ := l.flag(config["strict"], true)
	options, hasOptions := l.Fields(config["options"])
	negatable, knowsNegatable := l.flag(config["allowNegative"], false)
	// With all of process.argv, as Bun's manual has it, the runtime and the script are two positionals.
	isWhole := l.index == 0 && l.startsAt(config["args"], -2)
	if !isKnown || !strict || !hasOptions || !knowsNegatable || !isWhole && !l.startsAt(config["args"], l.index) {
		return nil
	}
	positionals, knowsPositionals := l.flag(config["allowPositionals"], false)
	cli := &lang.CLI{AllOptions: true, AllPositionals: knowsPositionals && !positionals}
	for _, name := range slices.Sorted(maps.Keys(options)) {
		fields, isKnown := l.Fields(options[name])
		kind, hasKind := l.String(fields["type"])
		short, hasShort := l.String(fields["short"])
		if !isKnown || !hasKind || !hasShort && fields["short"].Data != nil {
			return nil
		}
		option := lang.Parameter{Names: []string{"--" + name}, Ends: name == "help"}
		if hasShort {
			option.Names = append(option.Names, "-"+short)
		} else if len(name) == 1 {
			option.Names = append(option.Names, "-"+name)
		}
		if kind == "string" {
			option.Min = 1
			option.Max = 1
		} else if negatable {
			option.Names = append(option.Names, "--no-"+name)
		}
		cli.Options = append(cli.Options, option)
	}
	return cli
}
