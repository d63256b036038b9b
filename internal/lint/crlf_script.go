package lint

import (
	"strings"

	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/skill/edit"
	"skill-publish-verify/internal/sys/excerpt"
)

var crlfScript = rule{name: "crlf_script", check: func(f *facts, r *reporter) {
	for _, script := range f.Scripts {
		// Other languages read CRLF well enough; only their #! line breaks.
		var text string
		switch {
		case script.IsShell():
			text = f.Head(script.Name, 1<<20)
		case script.Direct:
			text = f.Shebang(script.Name)
		}
		at := strings.Index(text+"\n", "\r\n")
		if at < 0 || f.GetsLF(script.Name) {
			continue
		}
		var edits edit.Fix
		// Where only some later lines have them, they may be meant, as in a here-document that writes a .bat file.
		mayBeMeant := excerpt.LineAt(text, at) > 1 && strings.Contains(text[:at], "<<")
		if t := f.editor.Open(script.Name); t != nil && !mayBeMeant {
			edits = edit.New("converted it to LF", t.WithLF()...)
		}
		r.report(problem{
			kind:    finding.CRLFScript,
			at:      lineIn(script.Name, excerpt.LineAt(text, at)),
			subject: script.Name,
			message: script.Name + " has Windows line ends, which break it on Linux and macOS",
			fix:     "Convert it to LF, and add `" + script.Name + " text eol=lf` to .gitattributes.",
			edits:   edits,
		})
	}
}}
