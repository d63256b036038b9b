package output

import (
	"strings"
	"unicode/utf8"

	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/lazy"
)

const (
	// longLine is the length above which a line is broken up, as minified HTML or JSON is.
	longLine = 400
	// maxDigests is how many shares the lines of a text are divided into.
	maxDigests = 64
)

var (
	innerSpace = lazy.Regexp(`(\S)[ \t]{2,}`)
	// likelyRandom is left out of a digest, where one random word would hide a change to all the lines around it.
	likelyRandom = lazy.Regexp(`\b[0-9a-f]{8,}\b|\.\d{10,}`)
)

// splitLines returns the lines of a text as a terminal would leave them, without the spaces at their ends.
func splitLines(text string) (lines []string) {
	for line := range strings.Lines(strings.TrimRight(text, " \t\r\n")) {
		line = strings.TrimRight(line, " \t\r\n")
		if len(line) <= longLine {
			lines = append(lines, line)
		} else {
			lines = append(lines, pieces(line)...)
		}
	}
	return lines
}

// pieces breaks a line where its content says, so that a change in one piece does not move the others.
func pieces(line string) (all []string) {
	start := 0
	for at, r := range line {
		end := at + utf8.RuneLen(r)
		endsPiece := strings.ContainsRune(">,;}", r) || r == ' ' && at > 0 && line[at-1] == '.'
		if end <= len(line) && (endsPiece || end-start >= longLine) {
			all = append(all, line[start:end])
			start = end
		}
	}
	if start < len(line) {
		all = append(all, line[start:])
	}
	return all
}

// share returns how many of so many lines one digest stands for.
func share(lines int) int { return max(1, (lines+maxDigests-1)/maxDigests) }

func digestsOf(lines []string) string {
	var words []string
	for size := share(len(lines)); len(lines) > 0; lines = lines[min(size, len(lines)):] {
		text := strings.Join(lines[:min(size, len(lines))], "\n")
		text = likelyRandom().ReplaceAllString(innerSpace().ReplaceAllString(text, "$1 "), "<id>")
		words = append(words, digest.Of(text)[:6])
	}
	return strings.Join(words, " ")
}
