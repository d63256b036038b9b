// Package agentconfig finds, checks and compares the files that steer a coding agent in a project.
package agentconfig

import (
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/disk"
)

// Kinds of file.
const (
	kindInstructions = "instructions"
	kindRule         = "rule"
	kindSkill        = "skill"
	kindHook         = "hook"
	kindCommand      = "command"
	kindSubagent     = "subagent"
	kindSettings     = "settings"
	// kindImport is a file that instructions pull in with @path, or a script elsewhere in the project that a hook runs.
	kindImport = "import"
)

// place is a file or a directory, relative to a project's top, with the CLIs that read it.
type place struct {
	path string
	kind string
	// agents has the names of the CLIs, separated by spaces.
	agents string
}

var places = []place{
	{"CLAUDE.md", kindInstructions, "claude copilot cursor opencode"},
	{".claude/CLAUDE.md", kindInstructions, "claude"},
	{".claude/rules", kindRule, "claude"},
	{".claude/skills", kindSkill, "claude copilot cursor opencode"},
	{".claude/hooks", kindHook, "claude"},
	{".claude/commands", kindCommand, "claude"},
	{".claude/agents", kindSubagent, "claude"},
	{".claude/settings.json", kindSettings, "claude"},
	{".cursorrules", kindRule, "cursor"},
	{".cursor/rules", kindRule, "cursor"},
	{".cursor/skills", kindSkill, "cursor"},
	{"AGENTS.md", kindInstructions, "codex copilot cursor opencode"},
	{"AGENTS.override.md", kindInstructions, "codex"},
	{".codex/config.toml", kindSettings, "codex"},
	{".codex/skills", kindSkill, "codex cursor"},
	{".agents/skills", kindSkill, "codex copilot cursor gemini opencode"},
	{"GEMINI.md", kindInstructions, "copilot gemini"},
	{".gemini/skills", kindSkill, "gemini"},
	{".github/copilot-instructions.md", kindInstructions, "copilot"},
	{".github/skills", kindSkill, "copilot"},
	{".opencode/skills", kindSkill, "opencode"},
}

// placesFor returns the places that a CLI reads, or all of them for "".
func placesFor(cli string) []place {
	if cli == "" {
		return places
	}
	return slices.DeleteFunc(slices.Clone(places), func(p place) bool {
		return !slices.Contains(strings.Fields(p.agents), cli)
	})
}

// Places returns the paths where configuration can be.
func Places() []string { return PlacesFor("") }

// PlacesFor returns the Places that one CLI reads, or all of them for "".
func PlacesFor(cli string) (paths []string) {
	for _, p := range placesFor(cli) {
		paths = append(paths, p.path)
	}
	return paths
}

// Covers reports whether a path, relative to a project's top, is in one of the Places.
func Covers(name string) bool { return inAny(places, name) }

func inAny(among []place, name string) bool {
	return slices.ContainsFunc(among, func(p place) bool { return disk.Within(p.path, name) })
}
