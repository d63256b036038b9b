package lint

import "skill-publish-verify/internal/finding"

// largeScript is the least size at which any language's parser leaves a file unread.
const largeScript = 512 << 10

var scriptUnread = rule{name: "script_unread", check: func(f *facts, r *reporter) {
	for _, script := range f.Scripts {
		isUnread := script.Documented && script.Source == nil && script.Language != nil
		if !isUnread || len(f.Head(script.Name, largeScript+1)) <= largeScript {
			continue
		}
		r.report(problem{
			kind:    finding.ScriptUnread,
			at:      lineIn(script.Name, 1),
			subject: script.Name,
			message: script.Name + " is too large to read, so lint has not checked its syntax, imports or arguments",
			fix:     "Run `smoke`, which tries its documented commands.",
		})
	}
}}
