package lazy

import (
	"math"
	"slices"
	"strings"
)

// caseBit is all that differs between the two cases of an ASCII letter.
const caseBit = 'a' - 'A'

// literals searches a text for any of a choice, in one pass. It may find more, but misses nothing.
type literals struct {
	choice
	// seconds has, for each first byte, a bit for the low five bits of each second one.
	seconds [256]uint32
}

// foldToASCII are the Kelvin sign and the long s, which match k and s in any case.
var foldToASCII = choice{{text: "\u212a"}, {text: "\u017f"}}

func newLiterals(c choice) *literals {
	l := &literals{choice: c}
	if slices.ContainsFunc(c, func(each literal) bool { return each.anyCase }) {
		l.choice = slices.Concat(c, foldToASCII)
	}
	for _, each := range l.choice {
		seconds := uint32(math.MaxUint32)
		if len(each.text) > 1 {
			seconds = 1 << (each.text[1] % 32)
		}
		l.seconds[each.text[0]] |= seconds
		if each.anyCase {
			l.seconds[each.text[0]^caseBit] |= seconds
		}
	}
	return l
}

// index returns the offset of the first that text has, or -1.
func (l *literals) index(text string) int {
	if len(l.choice) == 1 {
		return strings.Index(text, l.choice[0].text)
	}
	for i := range len(text) {
		second := text[min(i+1, len(text)-1)]
		if l.seconds[text[i]]&(1<<(second%32)) != 0 && l.begin(text[i:]) {
			return i
		}
	}
	return -1
}

func (l *literals) begin(text string) bool {
	for _, each := range l.choice {
		same := 0
		for same < len(each.text) && same < len(text) && text[same]|caseBit == each.text[same]|caseBit {
			same++
		}
		if same == len(each.text) {
			return true
		}
	}
	return false
}
