package node

import (
	"strings"

	"skill-publish-verify/internal/sys/lazy"
)

// commentOrString matches strings too, so that what looks like a comment in one is passed over.
var commentOrString = lazy.Regexp(`(?s)//[^\n]*|/\*.*?\*/|` + "`(?:\\\\.|[^`\\\\])*`|" +
	`'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"`)

// blank leaves only the line ends of a comment, or of a string that cannot be a specifier.
func blank(token string) string {
	if (token[0] == '\'' || token[0] == '"') && !strings.ContainsAny(token, " (") {
		return token
	}
	return strings.Repeat("\n", strings.Count(token, "\n"))
}
