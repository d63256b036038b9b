package lint

import (
	"strings"

	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
)

var (
	// argumentMark matches what a host replaces with the words that a skill is invoked with.
	// Claude Code leaves a number for which it has no word, so a large one is safe.
	argumentMark = lazy.Regexp(`\$(?:ARGUMENTS\b(?:\[\d+\])?|1?\d\b)`)

	afterPrice = lazy.Regexp(`(?i)^(?:[.,]\d|\+|/[a-z]+\b(?:[^./]|\.?$|\. )| ?[-–] ?\$?\d|` +
		` (?:[kmb]|million|billion|trillion|per|each|an? (?:day|month|year)|usd|cost|budget|credits?|off)\b)`)
	beforePrice = lazy.Regexp(`(?i)(?:[~≈<>≤≥]|\d[kmb]? ?[-–] ?|\bUS|\b(?:under|over|above|below|about|around|only|` +
		`every|costs?|price[ds]?|pays?|paid|spen[dt]|saves?|budget|fees?|worth|charges?|free)\W+(?:(?:is|of|at) )?)$`)
	opensCell = lazy.Regexp(`^\s*\|.*\|[ *]*$`)
	// afterColumn matches the start of a spreadsheet's cell, as in $C$1 and B$2.
	afterColumn = lazy.Regexp(`(?:\$|[=(,:!*+/ -])[A-Z]{1,2}$`)
	inAwk       = lazy.Regexp(`\b[gm]?awk\b[^'"]*(?:(?:'[^']*'|"[^"]*")[^'"|]*)?(?:'[^']*|"[^"]*)$|\{ ?print[^}]*$`)
	inOtherCode = lazy.Regexp(`\b(?:perl|sed|rg|rename|sh -c|bash -c|psql)\b[^'|]*'[^']*$|\b(?:SELECT|WHERE|VALUES)\b`)
	// ownArguments matches the start of shell code that has arguments of its own: a script, or an open function.
	ownArguments = lazy.Regexp(`(?m)^\s*#!/|^\s*(?:function +[\w-]+|[\w-]+ *\(\)) *\{?[^\n}]*(?:\n(?:[^}\n].*)?)*\z`)
)

// literalUses are the reasons to write $1 and mean it, each with how to write it so that a host leaves it alone.
var (
	asPrice    = literalUse{"a price", "Write the sum without the sign, as in `USD 2.50`."}
	asCell     = literalUse{"a spreadsheet's cell", "Use a named range, or move the formula to another file."}
	asField    = literalUse{"a field of awk", "Write `$(1)` for `$1`, which means the same to awk."}
	asArgument = literalUse{"an argument of shell code", "Write `${1}` for `$1`, which means the same to the shell."}
	asCode     = literalUse{"part of an example", "Move the example to another file, such as references/examples.md."}
)

type literalUse struct{ what, fix string }

// checkArguments reports each $1 and the like that is plainly not meant for the skill's arguments.
func (t *trial) checkArguments() {
	for i, line := range t.linesOf(t.Text) {
		if i < t.Front.Lines || !strings.Contains(line, "$") {
			continue
		}
		at := lineIn(t.Main, i+1)
		for _, match := range argumentMark().FindAllStringIndex(line, maxReports) {
			before := line[max(0, match[0]-200):match[0]]
			mark := line[match[0]:match[1]]
			if strings.HasSuffix(before, `\`) && !strings.HasSuffix(before, `\\`) {
				continue
			}
			use := t.literalUseOf(at, before, mark, line[match[1]:min(match[1]+200, len(line))])
			if use == (literalUse{}) {
				continue
			}
			t.breaks(at, breakage{
				name:    use.what,
				users:   "users of Claude Code and OpenCode who give the skill arguments",
				problem: "`" + mark + "` is replaced by an argument, though it is " + use.what,
				fix:     use.fix,
			})
		}
	}
}

// literalUseOf returns the zero value if a mark may be meant for an argument.
func (f *facts) literalUseOf(at skill.Place, before, mark, after string) literalUse {
	p := f.passageAt(at)
	b := p.block
	isNumber := !strings.HasPrefix(mark, "$ARGUMENTS")
	isText := !b.Code || b.IsShell() && !b.IsScript() || b.Language == "markdown" || b.Language == "md"
	above := ""
	if b.Code {
		above = p.around(30, -1) + "\n"
	}
	switch {
	case f.showsOtherFile(b):
		return asCode
	case !isNumber:
		return literalUse{}
	case inAwk().MatchString(above + before):
		return asField
	case afterColumn().MatchString(before):
		return asCell
	case len(mark) > 2, afterPrice().MatchString(after) && (isText || !strings.HasPrefix(after, "/")):
		return asPrice
	case isText && beforePrice().MatchString(before):
		return asPrice
	case b.IsShell() && (strings.HasPrefix(b.Text, "#!/") || ownArguments().MatchString(above+before)):
		return asArgument
	case inOtherCode().MatchString(before), !isText && !b.IsScript():
		return asCode
	case isText && !f.takesArguments() && (mark[1] > '3' || opensCell().MatchString(before)): // few take five arguments
		return asPrice
	}
	return literalUse{}
}

func (f *facts) takesArguments() bool {
	_, hinted := f.Front.Get("argument-hint")
	_, named := f.Front.Get("arguments")
	return hinted || named || strings.Contains(f.Text, "$ARGUMENTS")
}
