package lint

import (
	"fmt"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/excerpt"
)

func crlfScript(c *checker) {
	for _, name := range c.scripts {
		// Other languages read CRLF well enough; only their #! line breaks.
		text := c.Shebang(name)
		if c.isShell(name) {
			text = c.Head(name, 1<<20)
		} else if !strings.HasSuffix(text, "\r") || !slices.ContainsFunc(c.references, func(r reference) bool { return c.calledDirectly(r) == name }) {
			continue
		}
		if at := strings.Index(text+"\n", "\r\n"); at >= 0 {
			c.report(contract.KindCRLFScript, true, place{name, excerpt.LineAt(text, at)}, name, name+" has Windows line ends, which break it on Linux and macOS",
				fmt.Sprintf("Convert it to LF, and add `%s text eol=lf` to .gitattributes.", name))
		}
	}
}

func (c *checker) isShell(name string) bool {
	return skill.IsShell(name) || !skill.IsCode(name) && slices.ContainsFunc(strings.Fields(c.Shebang(name)), func(word string) bool { return strings.HasSuffix(word, "sh") })
}
