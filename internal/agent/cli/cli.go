// Package cli drives the command-line programs of coding agents. Each starts in an
// empty home with only the user's login, and its stream of events becomes an agent.Reply.
//
// To add a CLI, describe it as a preset in a file of its own, and list that in presets.
package cli

import "skill-publish-verify/internal/agent"

var presets = []*preset{
	claude,
	codex,
	copilot,
	gemini,
	opencode,
	cursor,
}

// Names returns those of the CLIs that can be driven.
func Names() []string {
	var names []string
	for _, p := range presets {
		names = append(names, p.name)
	}
	return names
}

// Lookup returns the CLI of that name, and reports whether there is one.
func Lookup(name string) (agent.Agent, bool) {
	for _, p := range presets {
		if p.name == name {
			return p, true
		}
	}
	return nil, false
}
