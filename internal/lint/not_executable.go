package lint

import (
	"path"
	"strings"

	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/edit"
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
			p.edits = edit.New("made "+c.Script+" executable", f.editor.MakeExecutable(c.Script)...)
			r.report(p)
		case f.Shebang(c.Script) == "" && !languages.All.IsShell(c.Script): // a shell runs such a file itself
			p.message = c.Script + " is called directly but has no #! line"
			p.fix = "Begin it with a line such as `#!/usr/bin/env python3`, or call it through its interpreter."
			p.edits = f.addShebang(c.Script)
			r.report(p)
		}
	}
}}

// addShebang leaves a script alone that has the line in the wrong place, or that more than one launcher is usual for.
func (f *facts) addShebang(name string) edit.Fix {
	t := f.editor.Open(name)
	language := languages.All.Of(f.Skill, name)
	if t == nil || language == nil || language.Shebang == "" || strings.Contains(path.Ext(name), "ts") {
		return edit.Fix{}
	}
	if f.Encoding(name) != skill.UTF8 || strings.Contains("\n"+t.Content, "\n#!") ||
		strings.Contains(t.Content, "# /// script") {
		return edit.Fix{}
	}
	line := "#!/usr/bin/env " + language.Shebang
	return edit.New("began "+name+" with "+line, t.InsertAfter(0, line))
}
