package rules

import (
	"strconv"
	"strings"
	"unicode"

	"skill-publish-verify/internal/sys/lazy"
)

var (
	// statedExit matches "exits with 1", "exit code: 2", "status `3`" and "exits 1 or 2".
	statedExit = lazy.Regexp("(?i)(?:\\b(?:exit(?:s|ed|ing)?|returns?|status|rc)\\b|退出码|返回码)" +
		"(?:[ *`:=(]|\\b(?:with|an?|the|codes?|status|is|of|will|be)\\b|为)*(non-?zero|\\d+(?:(?:`|,| or |/| )+\\d+)*)")
	// exitCodes starts a list or a table of them, and listedExit matches one of its entries.
	exitCodes  = lazy.Regexp(`(?i)\b(?:exit|return|error)[ -](?:codes?|status(?:es)?)\b|\| *exit *\||退出码|返回码`)
	listedExit = lazy.Regexp("(?m)(?:^[ \t]*[-*|] *|[:,;(] *|^[ \t]*)[`*]*(\\d+)(?:[`*]+|$| *[-–—:=|(→]| +\\pL)")
	number     = lazy.Regexp(`\d+`)
)

const (
	// exitPassage is how many bytes after "exit code" may hold the codes.
	exitPassage = 600
	// anyFailure stands for "non-zero".
	anyFailure = -1
)

// explainedExits returns the statuses whose meaning the documents give.
func explainedExits(documents string) map[int]bool {
	explained := map[int]bool{}
	add := func(numbers string) {
		for _, digits := range number().FindAllString(numbers, -1) {
			status, _ := strconv.Atoi(digits)
			explained[status] = true
		}
	}
	for _, match := range statedExit().FindAllStringSubmatch(documents, -1) {
		explained[anyFailure] = explained[anyFailure] || unicode.IsLetter(rune(match[1][0]))
		add(match[1])
	}
	for _, at := range exitCodes().FindAllStringIndex(documents, -1) {
		passage, _, _ := strings.Cut(documents[at[1]:min(at[1]+exitPassage, len(documents))], "\n#")
		for _, match := range listedExit().FindAllStringSubmatch(passage, -1) {
			add(match[1])
		}
	}
	return explained
}
