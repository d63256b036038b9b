// Package excerpt takes bounded pieces out of text, and says where in it something stands.
package excerpt

import (
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// Head returns the first n characters of text.
func Head(text string, n int) string {
	runes := []rune(text)
	return string(runes[:min(len(runes), n)])
}

// Clip returns text, or if it has more than n characters, those and an ellipsis.
func Clip(text string, n int) string {
	if runes := []rune(text); len(runes) > n {
		return string(runes[:n]) + "…"
	}
	return text
}

// LastLines returns the last n lines of text, for a message.
func LastLines(text string, n int) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return strings.Join(lines[max(0, len(lines)-n):], "\n")
}

// LineAt returns the line, from 1, that a byte offset of text is in.
func LineAt(text string, offset int) int { return strings.Count(text[:offset], "\n") + 1 }

// Ends returns text, or if it has more than n characters, its two ends with a mark between them.
func Ends(text string, n int) string {
	if runes := []rune(text); len(runes) > n {
		return string(runes[:n/2]) + "\n[…]\n" + string(runes[len(runes)-n/2:])
	}
	return text
}

// Diff returns the unified diff of two versions of a file, without its heading.
func Diff(before, after string) string {
	_, hunks, _ := strings.Cut(string(diff.Diff("a", []byte(before), "b", []byte(after))), "\n@@")
	if hunks == "" {
		return ""
	}
	return "@@" + hunks
}

// AndMore ends a list that leaves n out.
func AndMore(n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(" and %d more", n)
}
