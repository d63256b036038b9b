package lint

import (
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/sys/shell"
)

// doubledInstaller finds an install command such as `uv uv pip install x`, which a search and replace leaves behind.
// A job installs the packages that such a line names, so no run would meet the fault.
var doubledInstaller = rule{name: "doubled_installer", check: func(f *facts, r *reporter) {
	for _, line := range f.Lines {
		args := line.Example.Args
		// Unwrap drops the first of the two. It is no option of a wrapper's if it is a command without the rest.
		dropped := shell.Unwrap(args[:len(args)-len(shell.Unwrap(args))])
		if line.Skip != "" || len(dropped) == 0 {
			continue
		}
		if _, installs := languages.All.Install(line.Example.Command); !installs {
			continue
		}
		program := dropped[0]
		r.report(problem{
			kind:    finding.BadArguments,
			at:      line.Place,
			subject: program,
			message: program + " has no subcommand " + program + ", so this command installs nothing",
			fix:     "Write `" + program + "` once.",
			edits:   f.respell(line.Place, program+" "+program, program),
		})
	}
}}
