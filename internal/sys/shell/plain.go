package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// declarations are the commands other than keywords that have a syntax of their own.
var declarations = strings.Fields("declare local export readonly typeset nameref let elif")

// SpanExamples is Examples for inline code. Most of that is a few plain words, which take no parser.
func SpanExamples(text string) []*Example {
	if strings.ContainsFunc(text, hasMeaning) {
		return Examples(text)
	}
	words := strings.Fields(text)
	if len(words) == 0 || syntax.IsKeyword(words[0]) || slices.Contains(declarations, words[0]) {
		return Examples(text)
	}
	command := Command{Args: words, Line: 1}
	return []*Example{{Command: command, Text: strings.TrimSpace(text), Spelt: slices.Clone(words)}}
}

// hasMeaning reports whether a character may be more to a shell than a part of a word or a space.
func hasMeaning(r rune) bool {
	isAlphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
	return !isAlphanumeric && !strings.ContainsRune(" _-./:,", r)
}
