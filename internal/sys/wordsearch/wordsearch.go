// Package wordsearch finds whole words in text.
package wordsearch

import (
	"iter"
	"strings"
)

// Rule says what counts as the same word. Under each, a word has no ASCII letter, digit or underscore beside it.
// Other letters do not count, since Chinese and Japanese put no space around a name.
type Rule int

const (
	// Exact is for variables, and for text that is already in one case.
	Exact Rule = iota
	// AnyCase is for names in prose. It finds "docker" in "Docker-based".
	AnyCase
	// Flag is AnyCase with no hyphen beside the word either. It does not find "--dry" in "--dry-run".
	Flag
)

// Has reports whether text has a word.
func (r Rule) Has(text, word string) bool { return r.Index(text, word) >= 0 }

// Index returns the first offset of a word in text, or -1.
func (r Rule) Index(text, word string) int {
	for at := range r.Offsets(text, word) {
		return at
	}
	return -1
}

// Offsets yields each offset of a word in text. The empty word has none.
func (r Rule) Offsets(text, word string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; word != ""; {
			at := r.substring(text[from:], word)
			if at < 0 {
				return
			}
			at += from
			from = at + 1
			if !r.joins(text, at-1) && !r.joins(text, at+len(word)) && !yield(at) {
				return
			}
		}
	}
}

func (r Rule) substring(text, word string) int {
	if r == Exact {
		return strings.Index(text, word)
	}
	const caseBit = 'a' - 'A'
	for at := 0; at+len(word) <= len(text); at++ {
		if text[at]|caseBit == word[0]|caseBit && strings.EqualFold(text[at:at+len(word)], word) {
			return at
		}
	}
	return -1
}

// joins reports whether the byte at i would be part of a word beside it.
func (r Rule) joins(text string, i int) bool {
	if i < 0 || i >= len(text) {
		return false
	}
	c := text[i]
	return c == '_' || c == '-' && r == Flag || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}
