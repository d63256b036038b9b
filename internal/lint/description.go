package lint

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"skill-publish-verify/contract"
)

const maxDescription = 1024

func description(c *checker) {
	switch text, at := c.text("description"); {
	case c.Front.Err != nil && text == "": // it may be in the part that cannot be read
	case strings.TrimSpace(text) == "":
		c.report(contract.KindDescriptionMissing, true, at, "description", "the frontmatter has no description as text, so no agent will choose the skill",
			"Add `description:`, in lower case, saying what the skill does and when to use it.")
	case utf8.RuneCountInString(text) > maxDescription:
		c.report(contract.KindDescriptionTooLong, true, at, "description",
			fmt.Sprintf("the description has %d characters, and the limit is %d", utf8.RuneCountInString(text), maxDescription), "Shorten it, and move the details to the body.")
	}
}
