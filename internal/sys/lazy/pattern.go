package lazy

import (
	"iter"
	"regexp"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// Pattern is a regular expression that is run only near the literals which every match has.
// Finding those is many times faster. Its methods answer as those of regexp.Regexp do.
type Pattern struct {
	*regexp.Regexp
	required []*literals
	// alphabet has the bytes that a match may have.
	alphabet [256]bool
}

// MustCompile is as in package regexp.
func MustCompile(pattern string) *Pattern { return Of(regexp.MustCompile(pattern)) }

// Of returns the Pattern of an expression from regexp.Compile.
func Of(re *regexp.Regexp) *Pattern {
	p := &Pattern{Regexp: re}
	tree, _ := syntax.Parse(re.String(), syntax.Perl) // which has been parsed before
	for _, choice := range required(tree) {
		p.required = append(p.required, newLiterals(choice))
	}
	for c := range p.alphabet {
		p.alphabet[c] = c >= utf8.RuneSelf
	}
	p.addToAlphabet(tree)
	return p
}

func (p *Pattern) addToAlphabet(re *syntax.Regexp) {
	add := func(first, last rune) {
		for c := first; c <= min(last, utf8.RuneSelf); c++ {
			p.alphabet[c] = true
		}
	}
	switch re.Op {
	case syntax.OpAnyChar:
		add(0, utf8.MaxRune)
	case syntax.OpAnyCharNotNL:
		add(0, '\n'-1)
		add('\n'+1, utf8.MaxRune)
	case syntax.OpCharClass:
		for pair := range slices.Chunk(re.Rune, 2) {
			add(pair[0], pair[1])
		}
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			add(r, r)
			if re.Flags&syntax.FoldCase != 0 {
				add(r^caseBit, r^caseBit)
			}
		}
	default:
		for _, sub := range re.Sub {
			p.addToAlphabet(sub)
		}
	}
}

// windows yields the parts of text that may hold a match, each with its offset. One is a run of bytes of
// the alphabet that has the literals. It takes in a byte more on each side, for ^, $ and \b to look at.
func (p *Pattern) windows(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		if len(p.required) == 0 {
			yield(0, text)
			return
		}
		for end := 0; end < len(text); end++ {
			at := p.required[0].index(text[end:])
			if at < 0 {
				return
			}
			end += at
			start := end
			for start > 0 && p.alphabet[text[start]] {
				start--
			}
			for end < len(text) && p.alphabet[text[end]] {
				end++
			}
			window := text[start:min(end+1, len(text))]
			lacks := func(l *literals) bool { return l.index(window) < 0 }
			if !slices.ContainsFunc(p.required[1:], lacks) && !yield(start, window) {
				return
			}
		}
	}
}

// findAll joins what find returns for each window, up to n matches if n is not negative.
func findAll[Match any](p *Pattern, text string, n int, find func(window string, n int) []Match) (all []Match) {
	for _, window := range p.windows(text) {
		all = append(all, find(window, n-len(all))...)
		if len(all) == n {
			break
		}
	}
	return all
}

// findAllIndex is findAll for offsets.
func (p *Pattern) findAllIndex(text string, n int, find func(window string, n int) [][]int) (all [][]int) {
	for start, window := range p.windows(text) {
		for _, match := range find(window, n-len(all)) {
			for i := range match {
				if match[i] >= 0 {
					match[i] += start
				}
			}
			all = append(all, match)
		}
		if len(all) == n {
			break
		}
	}
	return all
}

func first[Match any](matches []Match) (match Match) {
	if len(matches) > 0 {
		match = matches[0]
	}
	return match
}

// MatchString is as in package regexp.
func (p *Pattern) MatchString(text string) bool {
	for _, window := range p.windows(text) {
		if p.Regexp.MatchString(window) {
			return true
		}
	}
	return false
}

// FindString is as in package regexp.
func (p *Pattern) FindString(text string) string { return first(p.FindAllString(text, 1)) }

// FindStringIndex is as in package regexp.
func (p *Pattern) FindStringIndex(text string) []int { return first(p.FindAllStringIndex(text, 1)) }

// FindStringSubmatch is as in package regexp.
func (p *Pattern) FindStringSubmatch(text string) []string {
	return first(p.FindAllStringSubmatch(text, 1))
}

// FindAllString is as in package regexp.
func (p *Pattern) FindAllString(text string, n int) []string {
	return findAll(p, text, n, p.Regexp.FindAllString)
}

// FindAllStringSubmatch is as in package regexp.
func (p *Pattern) FindAllStringSubmatch(text string, n int) [][]string {
	return findAll(p, text, n, p.Regexp.FindAllStringSubmatch)
}

// FindAllStringIndex is as in package regexp.
func (p *Pattern) FindAllStringIndex(text string, n int) [][]int {
	return p.findAllIndex(text, n, p.Regexp.FindAllStringIndex)
}

// FindAllStringSubmatchIndex is as in package regexp.
func (p *Pattern) FindAllStringSubmatchIndex(text string, n int) [][]int {
	return p.findAllIndex(text, n, p.Regexp.FindAllStringSubmatchIndex)
}

// ReplaceAllString is as in package regexp.
func (p *Pattern) ReplaceAllString(text, replacement string) string {
	for range p.windows(text) {
		return p.Regexp.ReplaceAllString(text, replacement)
	}
	return text
}

// ReplaceAllStringFunc is as in package regexp.
func (p *Pattern) ReplaceAllStringFunc(text string, replace func(string) string) string {
	for range p.windows(text) {
		return p.Regexp.ReplaceAllStringFunc(text, replace)
	}
	return text
}
