package nodes

import (
	"os"
	"slices"
	"strings"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill/analysis"
	"skill-publish-verify/internal/sys/lazy"
)

// makesOutDir matches code that makes the folder out, and would fail if that were there.
var makesOutDir = lazy.Regexp(`(?m)\b(?:mkdir|makedirs|mkdirSync)\(\s*["'](?:\./)?out/?["']\s*\)|` +
	`\bPath\(["'](?:\./)?out/?["']\)\.mkdir\(\)|\bmkdir +(?:\./)?out/?(?:[ ;&` + "`" + `]|$)`)

// leaveOutDirToSkill removes the job's empty out/ if the skill makes that itself, since a user would have none.
func leaveOutDirToSkill(s *state, read *analysis.Analysis) {
	makes := func(text string) bool {
		return (strings.Contains(text, "mkdir") || strings.Contains(text, "makedirs")) &&
			makesOutDir().MatchString(text)
	}
	inScript := slices.ContainsFunc(read.Scripts, func(script *lang.Script) bool {
		text, _ := read.Read(script.Name)
		return makes(text)
	})
	if inScript || makes(read.Text) {
		_ = os.Remove(s.path(jobenv.OutDir)) // it fails only if the folder is gone or in use
	}
}
