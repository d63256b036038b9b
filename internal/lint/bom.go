package lint

import (
	"strings"

	"skill-publish-verify/contract"
)

func byteOrderMark(c *checker) {
	const fix = "Save it as UTF-8 without a byte order mark."
	if head := c.Head(c.Main, 3); head == "\ufeff" || strings.HasPrefix(head, "\xff\xfe") || strings.HasPrefix(head, "\xfe\xff") {
		c.report(contract.KindBOM, false, place{c.Main, 1}, c.Main, c.Main+" starts with a byte order mark, behind which some agents do not see the frontmatter", fix)
	}
	for _, name := range c.scripts {
		if c.Head(name, 5) == "\ufeff#!" {
			c.report(contract.KindBOM, false, place{name, 1}, name, name+" starts with a byte order mark, which hides its #! line", fix)
		}
	}
}
