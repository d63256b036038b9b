package lazy

import (
	"slices"
	"strings"
)

// literals searches a text for any of a choice. It may find what differs in letter case, but misses nothing.
type literals struct {
	// exact are searched for one by one.
	exact []string
	// The others are found in one pass. pairs has a bit for the first two bytes of each.
	others []string
	pairs  [32]uint32
}

// maxExact is how many searches by strings.Contains cost as much as one pass.
const maxExact = 4

// Outside ASCII, only these fold to one of its letters: the Kelvin sign and the long s.
var foldToASCII = []string{"\u212a", "\u017f"}

func newLiterals(c choice) literals {
	var l literals
	for _, each := range c {
		switch {
		case !each.anyCase && (len(c) <= maxExact || len(each.text) == 1):
			l.exact = append(l.exact, each.text)
		case len(each.text) == 1:
			l.exact = append(l.exact, strings.ToLower(each.text), strings.ToUpper(each.text))
		default:
			l.add(each.text)
		}
	}
	if slices.ContainsFunc(c, func(each literal) bool { return each.anyCase }) {
		for _, letter := range foldToASCII {
			l.add(letter)
		}
	}
	return l
}

// add files a literal under the low five bits of each byte, which are the same in both cases of a letter.
func (l *literals) add(text string) {
	l.others = append(l.others, text)
	l.pairs[text[0]%32] |= 1 << (text[1] % 32)
}

func (l *literals) in(text string) bool {
	for _, each := range l.exact {
		if strings.Contains(text, each) {
			return true
		}
	}
	if len(l.others) == 0 {
		return false
	}
	for i := 1; i < len(text); i++ {
		if l.pairs[text[i-1]%32]&(1<<(text[i]%32)) != 0 && l.begin(text[i-1:]) {
			return true
		}
	}
	return false
}

func (l *literals) begin(text string) bool {
	const caseBit = 'a' - 'A'
	for _, each := range l.others {
		same := 0
		for same < len(each) && same < len(text) && text[same]|caseBit == each[same]|caseBit {
			same++
		}
		if same == len(each) {
			return true
		}
	}
	return false
}
