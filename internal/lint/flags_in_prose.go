package lint

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/usage"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

var (
	// optionEntry matches a row of a table, or an item of a list, that begins with a long flag.
	optionEntry = lazy.Regexp("^[|*`\\s]*(?:-\\w[`,/\\s]+)?(--[A-Za-z][\\w-]*\\w)(?:[=`*|,:\\s]|$)")
	flagInSpan  = lazy.Regexp(`^(--[A-Za-z][\w-]*\w)(?:[=\s]|$)`)
	// recommends matches the text before a flag that a sentence tells the reader to give.
	recommends = lazy.Regexp(`(?i)\b(?:use|using|pass|passing|add|adding|append|with|via|set|supports?|accepts?)` +
		`(?: the| an?)?[\s*]+$`)
	// instructs is recommends for a sentence that names no script, and so must name no other program either.
	instructs  = lazy.Regexp(`(?:(?:^|[.:;] )[\s*]*(?:Use|Pass|Add|Append)|\b[Rr]un(?: it)? with)(?: the)?[\s*]+$`)
	deniesFlag = lazy.Regexp(`(?i)\b(?:no|not|never|without|removed|deprecated|renamed|formerly|old|legacy|planned|` +
		`future|todo|unsupported|instead|avoid)\b|n't\b`)
	aboutOptions = lazy.Regexp(`(?i)\b(?:options|flags|arguments|parameters)\b`)
)

// namedFlag is a long flag in prose.
type namedFlag struct {
	flag string
	line int
}

// proseReader finds, in one document, the flags that clearly belong to one script which does not take them.
type proseReader struct {
	*facts
	file     string
	refusals []refusal
}

func (f *facts) flagsInProse() []refusal {
	var files []string
	if len(f.Scripts) > 0 {
		files = append(files, f.Main)
	}
	for _, c := range f.Commands {
		if !slices.Contains(files, c.File) {
			files = append(files, c.File)
		}
	}
	p := proseReader{facts: f}
	for _, p.file = range files {
		blocks := f.Document(p.file).Blocks
		for len(blocks) > 0 {
			end := 1
			for end < len(blocks) && slices.Equal(blocks[end].Headings, blocks[0].Headings) {
				end++
			}
			p.readSection(blocks[:end])
			blocks = blocks[end:]
		}
	}
	return p.refusals
}

func (p *proseReader) readSection(section []*skill.Block) {
	var entries []namedFlag
	for _, b := range section {
		if b.Code || !strings.Contains(b.Text, "--") || usage.SkipOf(b) != "" {
			continue
		}
		for i, line := range strings.Split(b.Text, "\n") {
			match := optionEntry().FindStringSubmatch(line)
			if match != nil && (i == 0 || line[0] == '|') {
				entries = append(entries, namedFlag{flag: match[1], line: b.Line + i})
			} else {
				p.readSentence(section, b, line, b.Line+i)
			}
		}
	}
	if len(entries) > 0 {
		p.readList(section, entries)
	}
}

// readSentence checks the flags that a line tells the reader to give, if it can only be about one script.
func (p *proseReader) readSentence(section []*skill.Block, b *skill.Block, line string, number int) {
	for _, span := range b.Spans {
		if span.Line != number || !strings.HasPrefix(span.Text, "--") {
			continue
		}
		match := flagInSpan().FindStringSubmatch(span.Text)
		before, _, _ := strings.Cut(line, "`"+span.Text)
		if match == nil || !p.mayBeStale(match[1]) || !recommends().MatchString(before) {
			continue
		}
		scripts := p.scriptsNamed(line)
		if len(scripts) == 0 && instructs().MatchString(before) && p.runsOnlyScripts(section) {
			scripts = p.scriptsOf(section)
		}
		if len(scripts) == 1 && !p.speaksOfProgram(b) {
			p.check(scripts[0], namedFlag{flag: match[1], line: number})
		}
	}
}

// readList checks a list of options. It is a script's if it stands with that script, and mostly agrees with it.
func (p *proseReader) readList(section []*skill.Block, entries []namedFlag) {
	if !slices.ContainsFunc(entries, func(entry namedFlag) bool { return p.mayBeStale(entry.flag) }) {
		return
	}
	headings := section[0].Headings
	scripts := p.scriptsOf(section)
	titled := len(headings) > 0 && len(p.scriptsNamed(headings[len(headings)-1])) == 1
	if len(scripts) == 0 && len(headings) > 0 && aboutOptions().MatchString(headings[len(headings)-1]) {
		scripts = p.scriptsAround(headings)
	}
	if len(scripts) != 1 {
		return
	}
	cli := p.Sources.CLI(scripts[0])
	known := 0
	for _, entry := range entries {
		if cli != nil && takes(cli, entry.flag) {
			known++
		}
	}
	if 2*known >= len(entries) || titled && p.runsOnlyScripts(section) {
		for _, entry := range entries {
			p.check(scripts[0], entry)
		}
	}
}

// scriptsAround returns the scripts that a heading above names, or else all that the documents run.
func (p *proseReader) scriptsAround(headings []string) []string {
	for _, heading := range slices.Backward(headings) {
		if named := p.scriptsNamed(heading); len(named) > 0 {
			return named
		}
	}
	var scripts []string
	for _, script := range p.Scripts {
		if len(script.Launchers) > 0 {
			scripts = append(scripts, script.Name)
		}
	}
	return scripts
}

func (p *proseReader) scriptsOf(section []*skill.Block) []string {
	var text strings.Builder
	for _, b := range section {
		text.WriteString(b.Text + "\n")
	}
	return p.scriptsNamed(text.String())
}

func (p *proseReader) scriptsNamed(text string) []string {
	var scripts []string
	for _, script := range p.Scripts {
		name := path.Base(script.Name)
		if path.Ext(name) == "" {
			name = script.Name // which is less likely to be a word
		}
		if strings.Contains(text, name) {
			scripts = append(scripts, script.Name)
		}
	}
	return scripts
}

// runsOnlyScripts reports whether a section shows no command of another program, which a flag might be for.
func (p *proseReader) runsOnlyScripts(section []*skill.Block) bool {
	return !slices.ContainsFunc(section, func(b *skill.Block) bool {
		return b.Code && !b.IsShell() || p.speaksOfProgram(b)
	})
}

func (p *proseReader) speaksOfProgram(b *skill.Block) bool {
	return slices.ContainsFunc(b.Commands(), func(c shell.Command) bool {
		isCommand := b.Code || len(c.Args) > 1 || strings.HasPrefix(c.Args[0], "/") ||
			!strings.ContainsAny(c.Args[0], "./_")
		isCommand = isCommand && (len(c.Args) > 1 || len(usage.PlaceholdersIn(c.Args[0])) == 0)
		return isCommand && !strings.HasPrefix(c.Args[0], "-") && len(p.scriptsNamed(strings.Join(c.Args, " "))) == 0
	})
}

// mayBeStale reports whether none of the skill's scripts is known to take a flag.
func (p *proseReader) mayBeStale(flag string) bool {
	if standsForAnyFlag(flag) || lang.AsksForHelp(flag) {
		return false
	}
	return !slices.ContainsFunc(p.Scripts, func(s *lang.Script) bool {
		return s.Source != nil && s.Source.Arguments != nil && names(s.Source.Arguments, flag)
	})
}

func names(arguments *lang.Arguments, flag string) bool {
	return slices.Contains(arguments.Flags, flag) || arguments.CLI != nil && takes(arguments.CLI, flag)
}

// takes reports whether a command or any of its subcommands has a flag.
func takes(cli *lang.CLI, flag string) bool {
	return cli.Option(flag) != nil || len(cli.Abbreviated(flag)) > 0 ||
		slices.ContainsFunc(cli.Subcommands, func(sub *lang.CLI) bool { return takes(sub, flag) })
}

// refusesOthers reports whether every option of a command and of its subcommands is known.
func refusesOthers(cli *lang.CLI) bool {
	return cli.AllOptions && (len(cli.Subcommands) == 0 || cli.AllSubcommands) &&
		!slices.ContainsFunc(cli.Subcommands, func(sub *lang.CLI) bool { return !refusesOthers(sub) })
}

func (p *proseReader) check(script string, named namedFlag) {
	cli := p.Sources.CLI(script)
	if cli == nil || cli.Unread || !refusesOthers(cli) || takes(cli, named.flag) || !p.mayBeStale(named.flag) {
		return
	}
	text, _ := p.Read(p.file)
	lines := strings.Split(text, "\n")
	if named.line > len(lines) || deniesFlag().MatchString(strings.ReplaceAll(lines[named.line-1], named.flag, "")) {
		return
	}
	if !p.isGivenElsewhere(named.flag) {
		mismatch := lang.Mismatch{Objection: lang.UnknownOption, Text: named.flag, Path: []*lang.CLI{cli}}
		p.refusals = append(p.refusals, refusal{Mismatch: mismatch, script: script, at: lineIn(p.file, named.line)})
	}
}

// isGivenElsewhere reports whether a flag is shown as an argument of the skill itself, or of another program.
func (p *proseReader) isGivenElsewhere(flag string) bool {
	hint, ok := p.Front.Get("argument-hint")
	if ok && (hint.Value.Value == "" || strings.Contains(hint.Value.Value, flag)) {
		return true
	}
	return slices.ContainsFunc(p.Document(p.file).Blocks, func(b *skill.Block) bool {
		return strings.Contains(b.Text, flag) && slices.ContainsFunc(b.Commands(), func(c shell.Command) bool {
			line := strings.Join(c.Args[1:], " ")
			return !strings.HasPrefix(c.Args[0], "-") && strings.Contains(line, flag) &&
				len(p.scriptsNamed(c.Args[0]+" "+line)) == 0
		})
	})
}
