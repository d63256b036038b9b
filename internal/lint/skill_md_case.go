package lint

import (
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/edit"
)

var skillMDCase = rule{name: "skill_md_case", check: func(f *facts, r *reporter) {
	if f.Main == skill.FileName {
		return
	}
	r.report(problem{
		kind:    finding.SkillMDCase,
		at:      lineIn(f.Main, 1),
		subject: f.Main,
		message: "the file is named " + f.Main + ", which agents on Linux do not find",
		fix:     "Run `git mv " + f.Main + " SKILL.md`.",
		edits:   edit.New("renamed it to SKILL.md", f.editor.Rename(f.Main, skill.FileName)...),
	})
}}
