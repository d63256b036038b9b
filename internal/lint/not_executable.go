package lint

import (
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
)

var notExecutable = rule{name: "not_executable", check: func(f *facts, r *reporter) {
	for _, ref := range f.References {
		c := ref.Command
		if c == nil || !c.Direct {
			continue
		}
		p := problem{kind: finding.NotExecutable, at: c.Place, subject: c.Script}
		switch {
		case !f.IsExecutable(c.Script) && !skill.AsksChmod(f.Documents(), c.Script):
			p.message = c.Script + " is called directly but is not executable"
			p.fix = "Run `chmod +x " + c.Script + "`, and in git also `git add --chmod=+x " + c.Script +
				"`; or call it through its interpreter."
			r.report(p)
		case f.Shebang(c.Script) == "" && !languages.All.IsShell(c.Script): // a shell runs such a file itself
			p.message = c.Script + " is called directly but has no #! line"
			p.fix = "Begin it with a line such as `#!/usr/bin/env python3`, or call it through its interpreter."
			r.report(p)
		}
	}
}}
