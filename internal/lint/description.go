package lint

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"skill-publish-verify/internal/finding"
)

const maxDescription = 1024

var description = rule{name: "description", check: func(f *facts, r *reporter) {
	text, at := f.fieldText("description")
	length := utf8.RuneCountInString(text)
	switch {
	case f.Front.Err != nil && text == "": // it may be in the part that cannot be read
	case strings.TrimSpace(text) == "":
		r.report(problem{
			kind:    finding.DescriptionMissing,
			at:      at,
			subject: "description",
			message: "the frontmatter has no description as text, so no agent will choose the skill",
			fix:     "Add `description:`, in lower case, saying what the skill does and when to use it.",
		})
	case length > maxDescription:
		r.report(problem{
			kind:    finding.DescriptionTooLong,
			at:      at,
			subject: "description",
			message: fmt.Sprintf("the description has %d characters, and the limit is %d", length, maxDescription),
			fix:     "Shorten it, and move the details to the body.",
		})
	}
}}
