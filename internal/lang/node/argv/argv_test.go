package argv

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/node/tree"
	"skill-publish-verify/internal/testutil/seeded"
)

const (
	args     = "const args = process.argv.slice(2); const cmd = args[0]\n"
	refuse   = "{ console.error('no'); process.exit(1) }"
	dispatch = "switch (cmd) { case 'add': add(); break; case 'ls': case 'list': ls(); break; default: " + refuse +
		" }\n"
	loopHead = "for (let i = 0; i < args.length; i++) { const a = args[i]\n"
	newRoot  = "const {Command, Option} = require('commander'); const p = new Command()\n"
	yargsOf  = "const yargs = require('yargs'); const {hideBin} = " +
		"require('yargs/helpers')\nyargs(hideBin(process.argv))"
)

// Each case has the command lines that are taken, and those that are refused, with "|" between them.
var cases = []struct{ name, script, taken, refused string }{
	{"a switch", args + dispatch, "add x|ls|list --all|help|", "rm|--add"},
	{"a default that prints the usage", "switch (process.argv[2]) { case 'a': a(); break\n" +
		"default: console.log(`Usage: x a`) }", "a", "b"},
	{"a default that works", args + "switch (cmd) { case 'a': a(); break; default: search(cmd) }", "b", ""},
	{"a default that answers", args + "switch (cmd) { case 'a': a(); break; default: console.log(`Hi ${cmd}`) }", "b",
		""},
	{"a default that falls through", args + "switch (cmd) { default: console.log('usage'); case 'a': a() }", "b", ""},
	{"a case that is not known", args + "switch (cmd) { case 'a': case other: break; default: " + refuse + " }", "b",
		""},
	{"a pattern, in main", "async function main(argv = process.argv) { const [,, cmd = 'ls', ...rest] = argv\n" +
		dispatch + "}\nif (require.main === module) main().catch(e => " + refuse + ")", "add", "rm"},
	{"a function that nothing calls", args + "function main() {" + dispatch + "}", "rm", ""},
	{"a word that is changed", "let cmd = process.argv[2]; cmd = aliases[cmd]\n" + dispatch, "rm", ""},
	{"a word in lower case", "const cmd = process.argv[2].toLowerCase()\n" + dispatch, "ADD", ""},
	{"a word that is shifted", "const args = process.argv.slice(2); const cmd = args.shift()\n" + dispatch, "add",
		"rm"},
	{"a list that is spliced", "const args = process.argv.slice(2); args.splice(0, 1); const cmd = args[0]\n" +
		dispatch,
		"--json add", ""},
	{"a list that a helper splices", "function take(l) { l.splice(0, 1) }\n" +
		"const args = process.argv.slice(2); take(args); const cmd = args[0]\n" + dispatch, "--json add", ""},
	{"earlier branches", args + "if (cmd === 'init') { init(); process.exit(0) }\n" +
		"if (args.includes('--version')) { console.log(1); process.exit() }\nif (!key) " + refuse + dispatch,
		"init|--version|add", "rm"},
	{"an earlier way out", args + "if (exists(cmd)) { open(cmd); process.exit(0) }\n" + dispatch, "a.txt", ""},
	{"under a condition", args + "if (args.length > 1) {" + dispatch + "} else show(cmd)", "rm", ""},
	{"a chain", args + "if (cmd === 'a' || cmd === 'b') a(); else if (cmd == 'c' && args[1]) c(); else " + refuse,
		"a|b|c x", "d"},
	{"a chain with a test that is not understood", args + "if (cmd === 'a') a(); else if (isURL(cmd)) b(); else " +
		refuse,
		"d", ""},
	{"early returns", args + "function main() { if (cmd === 'a') return a()\nif (cmd === 'b') return " +
		"b()\nusage() }\nmain()",
		"a|b", "c"},
	{"only a test for help", args + "if (cmd === '--help') { usage(); process.exit(0) }\nrun(cmd)", "c", ""},
	{"flags that are looked for anywhere", args +
		"if (args.includes('--a')) a(); else if (args.includes('--b')) b()\n" +
		"else usage()", "file --a", ""},
	{"a warning", args + "if (!['a'].includes(cmd)) console.warn('Unknown mode')\nrun()", "b", ""},
	{"a table", args + "const table = {a, b() {}}; const run = table[cmd]; if (!run) " + refuse, "a|b", "c"},
	{"a table that grows", args + "const table = {a}; table.c = c; if (!table[cmd]) " + refuse, "c", ""},
	{"a list of commands", args + "if (!cmd || !['a', 'b'].includes(cmd)) " + refuse, "a", "c"},
	{"two levels", args + "switch (cmd) { case 'tag': switch (args[1]) { case 'add': break; default: " + refuse +
		" } break; default: " + refuse + " }", "tag add", "tag rm|x"},

	{"a loop", args + loopHead +
		"if (a === '--out' || a === '-o') out = args[++i]; else if (a === '--all') all = true\n" +
		"else if (a.startsWith('--n=')) n = a.slice(4); else if (a.startsWith('-')) throw new Error(a); " +
		"else f.push(a) }",
		"--out --odd x|-o x --all|--n=3|file", "--json|x --all --json"},
	{"a loop with a switch", "function parse(argv) { while (argv.length) { const a = argv.shift(); switch (a) {\n" +
		"case '--out': out = argv.shift(); break; default: " + refuse +
		" } } }\nconst o = parse(process.argv.slice(2))",
		"--out -x", "--json"},
	{"a loop that passes over others", args + loopHead + "if (a === '--out') out = args[++i] }", "--json", ""},
	{"a loop that only warns", args + loopHead +
		"if (a === '--a') x = 1; else console.warn('Unknown option; see usage') }",
		"--json", ""},
	{"a loop that takes any option", args + loopHead +
		"if (a === '--a') x = 1; else if (a.startsWith('--')) o[a] = 1\n" +
		"else " + refuse + "}", "--json", ""},
	{"a loop that steps by hand", args +
		"let i = 0; while (i < args.length) { if (args[i] === '--a') { a(); i++ } else " +
		refuse + "}", "--a", "--b"},
	{"a value that may be left out", args + loopHead + "if (a === '--a') { if (args[i+1]) x = args[++i] } else " +
		refuse + "}", "--a|--a x", "--b"},

	{"parseArgs", "import {parseArgs} from 'node:util'\n" +
		"const {values} = parseArgs({options: {out: {type: 'string', short: 'o'}, all: {type: 'boolean'}}})",
		"-o x --all|--out=x", "--json|file|--out"},
	{"parseArgs that is not strict", "require('util').parseArgs({strict: false, options: {}})", "--json", ""},
	{"parseArgs with more options", "require('util').parseArgs({options: {...more}})", "--json", ""},
	{"parseArgs whose failure is passed over", "try { require('util').parseArgs({options: {}}) } catch { other() }",
		"--json", ""},

	{"commander", newRoot + "p.version(v).option('-q, --quiet')\n" +
		"p.command('get <id>').alias('g').requiredOption('--to <file>').addOption(new Option('--as " +
		"<x>').choices(['a']))" +
		".action(get)\np.parse(process.argv)\nconst o = p.opts()",
		"get 1 --to x -q|-q g 1 --to x --as a|--version|get --help",
		"put|get 1|get --to x|get 1 --to x --as b|get 1 --to x -z"},
	{"commander's shared program", "import {program} from 'commander'\nprogram.option('--no-color').parse()",
		"--no-color x", "--json"},
	{"commander, handed on", newRoot + "p.command('a'); register(p); p.parse()", "b --json", ""},
	{"commander, in a loop", newRoot + "p.command('a'); for (const c of all) p.command(c); p.parse()", "b", ""},
	{"commander, through a helper", newRoot + "common(p.command('a')).action(a); p.parse()", "a --json", "b"},
	{"commander, with a default", newRoot + "p.command('a', {isDefault: true}); p.parse()", "b --json", ""},
	{"commander, lenient", newRoot + "p.allowUnknownOption().parse()", "--json", ""},

	{"yargs", yargsOf + ".option('dry-run', {type: 'boolean', alias: 'n'}).option('to', {type: " +
		"'string', demandOption: true})" +
		".strict().argv", "--to x --dryRun|--to x --no-dry-run|-n --to x", "--to x --json|"},
	{"yargs with commands", yargsOf +
		".option('v', {type: 'boolean'}).command('get <id>', '', y => y.option('to', {}), get)" +
		".strict().parse()", "get 1 --to x -v|-v get 1 --to x", "put|get 1 --json"},
	{"yargs that is not strict", yargsOf + ".option('a', {}).argv", "--json", ""},
	{"yargs with a call that is not understood", yargsOf + ".boolean('json').strict().argv", "--json", ""},
}

func noOthers(string) bool { return false }

func refuses(cli *lang.CLI, line string) bool {
	var words []lang.Word
	for word := range strings.FieldsSeq(line) {
		words = append(words, lang.Word{Text: word})
	}
	return cli != nil && len(cli.Match(words).Mismatches) > 0
}

func TestRead(t *testing.T) {
	for _, c := range cases {
		file, err := tree.Parse(c.script, tree.Syntax{})
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		cli := Read(file, noOthers)
		for line := range strings.SplitSeq(c.taken, "|") {
			if refuses(cli, line) {
				t.Errorf("%s: %q is refused", c.name, line)
			}
		}
		for line := range strings.SplitSeq(c.refused, "|") {
			if c.refused != "" && !refuses(cli, line) {
				t.Errorf("%s: %q is taken", c.name, line)
			}
		}
	}
}

// checkNames fails unless all that a report may have to name has a name.
func checkNames(t interface{ Fatalf(string, ...any) }, cli *lang.CLI) {
	for _, option := range cli.Options {
		if len(option.Names) == 0 {
			t.Fatalf("an option has no name: %+v", cli)
		}
	}
	for _, sub := range cli.Subcommands {
		if len(sub.Names) == 0 {
			t.Fatalf("a subcommand has no name: %+v", cli)
		}
		checkNames(t, sub)
	}
}

func TestAnyMixOfParsersGivesNamedParts(t *testing.T) {
	var pieces []string
	for _, c := range cases {
		pieces = append(pieces, strings.Split(c.script, "\n")...)
	}
	seeded.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 4).Draw(t, "lines")
		file, err := tree.Parse(strings.Join(lines, "\n"), tree.Syntax{})
		if err != nil {
			return
		}
		if cli := Read(file, noOthers); cli != nil {
			checkNames(t, cli)
		}
	})
}

func FuzzRead(f *testing.F) {
	for _, c := range cases {
		f.Add(c.script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		file, err := tree.Parse(script, tree.Syntax{Types: true})
		if err != nil {
			return
		}
		if cli := Read(file, noOthers); cli != nil {
			checkNames(t, cli)
		}
	})
}
