package usage

import (
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

const fails = `(?:(?:will |would |should |must )fail|fails|errors out|(?:is |are |gets )(?:rejected|refused|an error)|` +
	`(?:gives|prints|raises|produces|(?:exits|stops) with) an? (?:\w+ )?error)\b`

var (
	remarkOfFailure = lazy.Regexp(`(?i)^\W*(?:(?:this|it) )?(?:` + fails + `|(?:\w*error|rejected|refused)(?::|\W*$))`)
	remarkOfUsage   = lazy.Regexp(`(?i)\b(?:print|show|list|display|see|get)s? (?:\w+ ){0,2}(?:usage|help|options|` +
		`(?:sub)?commands)\b|^\W*(?:usage|help)\W*$`)
	// leadsToFailure matches the end of a sentence over a block.
	leadsToFailure = lazy.Regexp(`(?i)\b` + fails + `(?: with [^.:]*| like this)?\W*:\W*$`)
	// condition matches what makes a failure only possible: "fails if a link is dead", "If that fails:".
	condition = lazy.Regexp(`(?i)\b(?:if|when|unless|on|in case|until|fast)\b`)
	// outputOfFailure matches the start of a line that a refusal or a crash prints.
	outputOfFailure = lazy.Regexp(`(?i)^(?:(?:\S+ ?\S*: )?\w*error:|usage: +\D|traceback \()`)
	prompted        = lazy.Regexp(`^\s*[$%❯] `)
)

// isShownToFail reports whether the document says, or shows by its output, that a command of a script does no work.
func (c *commandReader) isShownToFail(e *shell.Example, call lang.Invocation) bool {
	first := e.Line - c.block.Line
	if first < 0 || first >= len(c.lines) || !c.block.Code && len(e.Args) == 1 {
		return false
	}
	if slices.ContainsFunc(call.Args, lang.OneOf("-h", "--help", "help")) {
		return false
	}
	if !c.block.Code {
		_, after, _ := strings.Cut(c.lines[first], e.Text+"`")
		return strings.HasPrefix(after, " ") && !strings.Contains(after, "|") && saysItFails(after)
	}
	last := first
	for last+1 < len(c.lines) && strings.HasSuffix(strings.TrimSpace(c.lines[last]), `\`) {
		last++
	}
	_, remark, _ := strings.Cut(c.lines[last], " # ")
	if remark == "" && first > 0 && strings.HasPrefix(strings.TrimSpace(c.lines[first-1]), "#") &&
		(first == 1 || strings.TrimSpace(c.lines[first-2]) == "") { // or it may be the output of the command before
		remark = c.lines[first-1]
	}
	sentence := c.introduction()
	if len(call.Args) == 0 && (remarkOfUsage().MatchString(remark) || remarkOfUsage().MatchString(sentence)) {
		return true
	}
	return saysItFails(remark) || leadsToFailure().MatchString(sentence) && !condition().MatchString(sentence) ||
		prompted().MatchString(c.lines[first]) && showsFailure(c.lines[last+1:])
}

func saysItFails(remark string) bool {
	return remarkOfFailure().MatchString(remark) && !condition().MatchString(remark)
}

// introduction returns the sentence before a block of one command, or "".
func (c *commandReader) introduction() string {
	before := c.block.Previous
	if before == nil || before.Code || len(c.block.Commands()) != 1 {
		return ""
	}
	return before.Text[strings.LastIndex(before.Text, ". ")+1:]
}

// showsFailure goes by the first line of a command's output.
func showsFailure(after []string) bool {
	return len(after) > 0 && outputOfFailure().MatchString(strings.TrimSpace(after[0]))
}
