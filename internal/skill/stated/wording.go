package stated

import "skill-publish-verify/internal/sys/lazy"

// subject is one that means the skill or its user, and not something that the skill teaches.
const subject = `(?:(?:th(?:is|e|ese)|all)(?: bundled)? (?:skill|tool|scripts?|plugin)|it|you|` +
	`\x60?[\w./-]+\.(?:py|[cm]?[jt]s|sh)\x60?)(?:'ll| will)? `

var (
	requiresBefore = lazy.Regexp(`(?i)^(?:` + subject + `)?(?:also )?` +
		`(?:requires?|needs?|depends on|must have|(?:make sure|ensure) you have)\b|^需要`)
	requiredAfter = lazy.Regexp(`(?i)^[^,:]*?(?:\b(?:is|are) |^[\s\x60(]*|[A-Z\x60] )(?:required|needed)\b|` +
		`^\x60? must be (?:set|installed)`)

	doubt = lazy.Regexp(`(?i)\b(?:optional(?:ly)?|if|when|unless|example|such as|recommended|prefer\w*|tested|` +
		`some|may|can|fallback|falls back|otherwise|instead|default|building|bundled with)\b|可选|推荐`)
	denial = lazy.Regexp(`(?i)\b(?:no|not|never|without|nor|except|unsupported)\b|n't\b|无需|不`)
	// narrowing follows a need that only a part of the skill has.
	narrowing = lazy.Regexp(`(?i)^[\s\x60]*(?:(?:is |are )?(?:required|needed) )?(?:[(,|-]\s*)?` +
		`(?:(?:required|needed) )?(?:only )?(?:optional|recommended|if|when|for|on (?:macos|linux|windows))\b`)
	clauseEnd = lazy.Regexp(`[,(|—]| - `)
)

// requires reports whether the statement says that what stands from start to end is needed.
func (st statement) requires(start, end int) bool {
	before := st.text[:start]
	isCue := st.listed || requiresBefore().MatchString(before) ||
		isOpening(before) && requiredAfter().MatchString(st.text[end:])
	return isCue && !st.doubts(start, end)
}

var opening = lazy.Regexp(`^(?:(?i:an?|the) )?(?:[\w.+\x60-]+(?:,| and| or) )*\x60?$`)

// isOpening reports whether the start of a sentence is nothing, or the first items of a list.
func isOpening(before string) bool { return opening().MatchString(before) }

// doubts reports whether the statement makes an option or an example of what stands from start to end, or denies it.
func (st statement) doubts(start, end int) bool {
	before := st.text[:start]
	after := st.text[end:]
	clausesBefore := clauseEnd().Split(before, -1)
	clause := clausesBefore[len(clausesBefore)-1] + " " + clauseEnd().Split(after, 2)[0]
	return doubt().MatchString(before) || narrowing().MatchString(after) ||
		doubt().MatchString(clause) || denial().MatchString(clause)
}
