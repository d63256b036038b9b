package output

import (
	"strings"

	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/lazy"
)

// ofCutStream is how many characters are compared at each end of an output whose middle was not kept.
const ofCutStream = 6000

var (
	cutMark = lazy.Regexp(`\n\[\.\.\. \d+ bytes cut \.\.\.\]\n`)
	// overwritten matches what a progress bar has drawn over.
	overwritten = lazy.Regexp(`[^\n]*\r([^\n])`)
	// chatter matches what interpreters and installers say of themselves. It changes with their versions and caches.
	chatter = lazy.Regexp(`(?m)^(?:\S+:\d+: \w*Warning: .*(?:\n  \S.*)?|\(node:\d+\) .*|\(Use .node --trace.*|` +
		`npm (?:warn|WARN|notice) .*|\[notice\] .*| ?(?:Downloading|Downloaded|Installed|Resolved|Prepared|Audited) ` +
		`(?:\d+ packages? in |[\w.-]+(?: \([\d.]+\wiB\))?$).*|Reading inline script metadata.*|` +
		`Matplotlib is building the font cache.*|Fontconfig (?:warning|error).*)\n?`)
)

// OfStdout describes a command's output, which is already clean.
func OfStdout(text string) Content {
	text = overwritten().ReplaceAllString(text, "$1")
	at := cutMark().FindStringIndex(text)
	if at == nil {
		return OfText(text)
	}
	// The cut was made by bytes, so noise moves it. Counting from the ends of masked text does not.
	head := excerpt.Head(maskNoise(text[:at[0]]), ofCutStream)
	tail := []rune(maskNoise(text[at[1]:]))
	return OfText(strings.Join([]string{head, "[...]", string(tail[max(0, len(tail)-ofCutStream):])}, "\n"))
}

// OfStderr is OfStdout, without what the skill's tools said.
func OfStderr(text string) Content { return OfStdout(chatter().ReplaceAllString(text, "")) }
