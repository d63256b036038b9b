package output

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// noise is where a text varies from run to run.
type noise struct {
	// at is by position: 2i is the gap before token i, and 2i+1 is the token.
	at []bool
	// inLength is set if lines come and go, inOrder if the same tokens come in another order, and inWords if others do.
	inLength, inOrder, inWords bool
	// inSpaces is set if the number of words varies.
	inSpaces bool
	// swaps are the pairs of words that have taken each other's place, and may do so on any line.
	swaps map[[2]string]bool
	// always counts the words that every run has.
	always map[string]int
}

func noiseIn(now words, others []Content) noise {
	n := noise{at: make([]bool, 2*len(now.tokens)+1), swaps: map[[2]string]bool{}, always: now.counts()}
	for _, content := range others {
		other := wordsOf(content.Lines)
		found := changes(other, now)
		for i, d := range found {
			start := d.ReplStart
			// Two random strings may well have a character in common.
			if i > 0 && start-found[i-1].ReplEnd == 1 && strings.TrimSpace(now.tokens[start-1]) != "" {
				start--
			}
			for at := 2 * start; at <= 2*d.ReplEnd; at++ {
				n.at[at] = true
			}
			n.inLength = n.inLength || changesLength(other, now, d)
			n.inSpaces = n.inSpaces || changesSpaces(other, now, d)
			if was, is := textsOf(other, now, d); isWord(was) && isWord(is) {
				n.swaps[[2]string{was, is}] = true
				n.swaps[[2]string{is, was}] = true
			}
		}
		sameTokens := isReordered(other, now)
		n.inOrder = n.inOrder || len(found) > 0 && sameTokens
		n.inWords = n.inWords || !sameTokens
		counts := other.counts()
		maps.DeleteFunc(n.always, func(word string, count int) bool { return counts[word] != count || !isWord(word) })
	}
	return n
}

func (w words) counts() map[string]int {
	counts := map[string]int{}
	for _, t := range w.tokens {
		counts[t]++
	}
	return counts
}

func isWord(text string) bool {
	return len(text) > 1 && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

func textsOf(a, b words, d lcs.Diff) (was, is string) {
	return strings.Join(a.tokens[d.Start:d.End], ""), strings.Join(b.tokens[d.ReplStart:d.ReplEnd], "")
}

// hidesChange reports whether the words themselves have changed, though their order varies too much to say where.
func (n noise) hidesChange(before words) bool {
	if n.inOrder && !n.inWords {
		return true // the caller has found that before is no mere reordering
	}
	counts := before.counts()
	for word, count := range n.always {
		if counts[word] == 0 && count > 0 && n.inLength {
			return true
		}
	}
	return false
}

func (n noise) explains(before, now words, d lcs.Diff) bool {
	if was, is := textsOf(before, now, d); n.swaps[[2]string{was, is}] {
		return true
	}
	positions := n.at[2*d.ReplStart : 2*d.ReplEnd+1]
	if d.ReplEnd > d.ReplStart {
		positions = positions[1 : len(positions)-1]
	}
	for i := d.ReplStart; i < d.ReplEnd; i++ {
		if !n.at[2*i+1] && strings.ContainsFunc(now.tokens[i], isLetterOrDigit) {
			return false // noise beside it does not excuse a word that is the same in every run
		}
	}
	return slices.Contains(positions, true) && (n.inLength || !changesLength(before, now, d)) &&
		(n.inSpaces || !changesSpaces(before, now, d))
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func changesSpaces(a, b words, d lcs.Diff) bool {
	was, is := textsOf(a, b, d)
	return len(strings.Fields(was)) > 1 && len(strings.Fields(is)) <= 1 ||
		len(strings.Fields(is)) > 1 && len(strings.Fields(was)) <= 1
}

func changesLength(a, b words, d lcs.Diff) bool {
	count := func(tokens []string) int { return strings.Count(strings.Join(tokens, ""), "\n") }
	return count(a.tokens[d.Start:d.End]) != count(b.tokens[d.ReplStart:d.ReplEnd])
}

func isReordered(a, b words) bool {
	return slices.Equal(slices.Sorted(slices.Values(a.tokens)), slices.Sorted(slices.Values(b.tokens)))
}
