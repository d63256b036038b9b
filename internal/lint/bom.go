package lint

import (
	"strings"

	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/skill/edit"
)

var byteOrderMark = rule{name: "bom", check: func(f *facts, r *reporter) {
	report := func(name, consequence string) {
		var edits edit.Fix
		if t := f.editor.Open(name); t != nil {
			edits = edit.New("saved it as UTF-8 without a byte order mark", t.AsUTF8())
		}
		r.report(problem{
			kind:    finding.BOM,
			at:      lineIn(name, 1),
			subject: name,
			message: name + " starts with a byte order mark, " + consequence,
			fix:     "Save it as UTF-8 without a byte order mark.",
			certain: name == f.Main,
			edits:   edits,
		})
	}
	head := f.Head(f.Main, 3)
	if head == "\ufeff" || strings.HasPrefix(head, "\xff\xfe") || strings.HasPrefix(head, "\xfe\xff") {
		report(f.Main, "behind which installers and some agents do not see the frontmatter")
	}
	for _, script := range f.Scripts {
		if f.Head(script.Name, 5) == "\ufeff#!" {
			report(script.Name, "which hides its #! line")
		}
	}
}}
