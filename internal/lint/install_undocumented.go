package lint

import (
	"fmt"

	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill/edit"
)

var installUndocumented = rule{name: "install_undocumented", check: func(f *facts, r *reporter) {
	for _, l := range languages.All {
		if l.Ecosystem == nil {
			continue
		}
		for _, m := range l.Ecosystem.Undocumented(f.Survey(l)) {
			var edits edit.Fix
			if !m.Faulty {
				edits = f.editor.InstallLine(m.Command)
			}
			r.report(problem{
				kind:    finding.InstallUndocumented,
				at:      lineIn(m.File, 1),
				subject: m.File,
				message: "no document says to install " + m.File + ", and a host does not install it by itself",
				fix:     fmt.Sprintf("Say in SKILL.md to run `%s` in the skill's folder.", m.Command),
				edits:   edits,
			})
		}
	}
}}
