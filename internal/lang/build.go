package lang

import (
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/lazy"
)

var buildStep = lazy.Regexp(`(?m)\b(?:run|yarn|pnpm|bun|cargo|go|swift) build\b|"(?:prepare|postinstall)"|` +
	`\b(?:tsc|cmake|mvn|gradle)\b|^\s*make\b`)

// InBuildFolder reports whether a path is in a folder where builds put what they make.
func InBuildFolder(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), OneOf("dist", "build", "target"))
}

// MentionsBuild reports whether text has a step that builds something.
func MentionsBuild(text string) bool { return buildStep().MatchString(text) }
