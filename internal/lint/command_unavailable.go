package lint

import (
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/skill/programs"
)

var commandUnavailable = rule{name: "command_unavailable", check: func(f *facts, r *reporter) {
	known := programs.Of(f.Analysis)
	for _, command := range known.OwnCommands() {
		reason, fix := known.Unavailable(command.Name)
		if reason == "" {
			continue
		}
		r.report(problem{
			kind:    finding.CommandUnavailable,
			at:      command.Place,
			subject: command.Name,
			message: "a new user has no command " + command.Name + ": " + reason,
			fix:     fix,
			certain: command.Certain,
		})
	}
}}
