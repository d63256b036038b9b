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
		at := len(args) - len(shell.Unwrap(args)) // which drops the first of the two
		if line.Skip != "" || at == 0 || at == len(args) || args[at-1] != args[at] {
			continue
		}
		if _, installs := languages.All.Install(line.Example.Command); !installs {
			continue
		}
		program := args[at]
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
