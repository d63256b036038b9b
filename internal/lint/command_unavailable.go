package lint

import (
	"skill-publish-verify/internal/finding"
)

var commandUnavailable = rule{name: "command_unavailable", check: func(f *facts, r *reporter) {
	for _, command := range f.programs.OwnCommands() {
		reason, fix := f.programs.Unavailable(command.Name)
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
