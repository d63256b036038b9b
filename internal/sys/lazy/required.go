package lazy

import (
	"cmp"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// literal is a piece of text. With anyCase, its ASCII letters may be in either case.
type literal struct {
	text    string
	anyCase bool
}

// choice is a list of literals, of which a match has at least one.
type choice []literal

const (
	// maxChoice bounds the spellings that are listed of one part of a pattern.
	maxChoice = 32
	// maxRequired is how many choices are worth testing.
	maxRequired = 3
)

// shortest is the length of the literal that a text is likeliest to have by chance.
func (c choice) shortest() int {
	return len(slices.MinFunc(c, func(a, b literal) int { return cmp.Compare(len(a.text), len(b.text)) }).text)
}

// required returns choices that every match of re satisfies, the most telling first.
func required(re *syntax.Regexp) []choice {
	var all []choice
	switch spelt := spellings(re); {
	case spelt != nil:
		all = []choice{spelt}
	case re.Op == syntax.OpCapture, re.Op == syntax.OpPlus, re.Op == syntax.OpRepeat && re.Min > 0:
		all = required(re.Sub[0])
	case re.Op == syntax.OpConcat:
		all = requiredOfEach(re.Sub)
	case re.Op == syntax.OpAlternate:
		all = requiredOfAny(re.Sub)
	}
	all = slices.DeleteFunc(all, func(c choice) bool { return c.shortest() == 0 })
	slices.SortStableFunc(all, func(a, b choice) int {
		return cmp.Or(cmp.Compare(b.shortest(), a.shortest()), cmp.Compare(len(a), len(b)))
	})
	return all[:min(len(all), maxRequired)]
}

// requiredOfEach joins neighbouring parts where it can, since a longer literal is rarer.
func requiredOfEach(parts []*syntax.Regexp) (all []choice) {
	run := choice{{}}
	for _, part := range parts {
		spelt := spellings(part)
		if longer := join(run, spelt); longer != nil {
			run = longer
			continue
		}
		all = append(all, run)
		run = spelt
		if spelt == nil {
			all = append(all, required(part)...)
			run = choice{{}}
		}
	}
	return append(all, run)
}

func requiredOfAny(branches []*syntax.Regexp) []choice {
	var either choice
	for _, branch := range branches {
		all := required(branch)
		if len(all) == 0 {
			return nil
		}
		either = append(either, all[0]...)
	}
	return []choice{either}
}

// spellings returns every text that re can match, or nil if there are too many.
func spellings(re *syntax.Regexp) choice {
	switch re.Op {
	case syntax.OpEmptyMatch, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText,
		syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		return choice{{}}
	case syntax.OpLiteral:
		return spellingsOfLiteral(re.Rune, re.Flags&syntax.FoldCase != 0)
	case syntax.OpCharClass:
		return spellingsOfClass(re.Rune)
	case syntax.OpCapture:
		return spellings(re.Sub[0])
	case syntax.OpQuest:
		return union(choice{{}}, spellings(re.Sub[0]))
	case syntax.OpConcat:
		return combine(re.Sub, join)
	case syntax.OpAlternate:
		return combine(re.Sub, union)
	default:
		return nil
	}
}

func spellingsOfLiteral(runes []rune, anyCase bool) choice {
	spelt := choice{{}}
	for _, r := range runes {
		hasCase := anyCase && unicode.SimpleFold(r) != r
		// A byte that is not UTF-8 matches RuneError.
		if r == utf8.RuneError || hasCase && r >= utf8.RuneSelf {
			return nil
		}
		spelt[0].anyCase = spelt[0].anyCase || hasCase
	}
	spelt[0].text = string(runes)
	return spelt
}

// spellingsOfClass takes pairs of a first and a last rune. A large class tells little, and would crowd out the rest.
func spellingsOfClass(ranges []rune) (spelt choice) {
	const maxClass = 4
	for pair := range slices.Chunk(ranges, 2) {
		for r := pair[0]; r <= pair[1]; r++ {
			if len(spelt) == maxClass || r == utf8.RuneError {
				return nil
			}
			spelt = append(spelt, literal{text: string(r)})
		}
	}
	return spelt
}

func combine(parts []*syntax.Regexp, with func(a, b choice) choice) choice {
	spelt := spellings(parts[0])
	for _, part := range parts[1:] {
		if spelt == nil {
			break
		}
		spelt = with(spelt, spellings(part))
	}
	return spelt
}

func union(a, b choice) choice {
	if a == nil || b == nil || len(a)+len(b) > maxChoice {
		return nil
	}
	return slices.Concat(a, b)
}

func join(heads, tails choice) (joined choice) {
	if len(heads)*len(tails) > maxChoice {
		return nil
	}
	for _, head := range heads {
		for _, tail := range tails {
			joined = append(joined, literal{head.text + tail.text, head.anyCase || tail.anyCase})
		}
	}
	return joined
}
