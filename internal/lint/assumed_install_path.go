package lint

import (
	"strings"

	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/edit"
	"skill-publish-verify/internal/skill/usage"
)

var assumedInstallPath = rule{name: "assumed_install_path", check: func(f *facts, r *reporter) {
	for _, ref := range f.References {
		if ref.File != f.Main || ref.Anchor != usage.Installed || ref.Form == usage.InLink || ref.Foreign {
			continue
		}
		if !f.HasFile(ref.Name) || homeIn(ref.Text) != nil || f.hasAuthorsPath(ref.Place) { // other rules report those
			continue
		}
		if isUsersCopy(ref) {
			continue
		}
		if ref.Escapes() && !runsCode(ref) { // a sibling that is only spoken of
			continue
		}
		folder := strings.TrimSuffix(ref.Text, strings.ReplaceAll(ref.Name, "../", ""))
		var edits edit.Fix
		if ref.Command != nil && !ref.ByHost { // a sentence may be about that very place
			edits = f.makeRelative(ref.Place, ref.Text, ref.Name)
		}
		r.report(problem{
			kind:    finding.AssumedInstallPath,
			at:      ref.Place,
			subject: folder,
			message: "the skill is taken to be in " + folder + ", and each agent installs it somewhere else",
			fix: "Write each path from the skill's own folder, without `" + folder + "`, as in `" + ref.Name +
				"`; and say that paths are relative to the folder that holds SKILL.md.",
			edits: edits,
		})
	}
}}

// isUsersCopy reports whether a path may be the user's own settings, in a folder that is named for the skill.
func isUsersCopy(ref usage.Reference) bool {
	isContent := strings.Contains(ref.Name, "/") || languages.All.IsCode(ref.Name) ||
		languages.All.IsManifest(ref.Name) || skill.IsDocument(ref.Name)
	return !isContent && !strings.Contains(ref.Text, "skills")
}
