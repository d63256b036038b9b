package lint

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/edit"
	"skill-publish-verify/internal/skill/usage"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/lazy"
)

var missingFile = rule{name: "missing_file", check: func(f *facts, r *reporter) {
	checkReferences(f, r)
	checkDocumentNames(f, r)
	checkLoads(f, r)
}}

func checkReferences(f *facts, r *reporter) {
	for _, ref := range f.References {
		if ref.Anchor == usage.NoPlugin || f.Has(ref.Name) || ref.Command != nil && ref.Command.Script != "" {
			continue
		}
		expected := f.expects(ref)
		if expected == unexpected || f.launcherFinds(ref) {
			continue
		}
		// Other rules explain why a file is left out, but for these reasons.
		why := f.WhyLeftOut(ref.Name)
		if why != "" && why != skill.OutTests && why != skill.OutEmpty || f.isBuilt(ref.Name) {
			continue
		}
		near := cmp.Or(misplaced(f, r, ref.Name), nearest(f, r, ref.Name))
		fix := "Add the file to " + holder(f, ref.Name) + ", or correct or remove the reference."
		switch {
		case why == skill.OutEmpty:
			fix = "git keeps no empty directory: commit a file such as `" + ref.Name + "/.gitkeep`."
		case near != "":
			fix = "Change it to `" + spelling(f, ref, near) + "`, if that is the file meant; " +
				"otherwise add the file, or remove the reference."
		}
		var edits edit.Fix
		if near != "" {
			edits = f.correctReference(ref)
		}
		r.report(problem{
			kind:    finding.MissingFile,
			at:      ref.Place,
			subject: ref.Name,
			message: ref.Name + " is not in " + holder(f, ref.Name),
			fix:     fix,
			// What differs only in letter case works on the author's Mac and fails on Linux.
			certain: expected == certain || strings.EqualFold(near, ref.Name),
			edits:   edits,
		})
	}
}

// holder says what should have a path.
func holder(f *facts, name string) string {
	if f.InPlugin(name) {
		return "the plugin"
	}
	return "the skill"
}

// spelling returns how to write a published file in place of a reference.
func spelling(f *facts, ref usage.Reference, name string) string {
	const root = "${CLAUDE_PLUGIN_ROOT}/"
	fromTop := strings.Contains(ref.Text, "CLAUDE_PLUGIN_ROOT")
	if fromTop || f.InPlugin(name) && !ref.Escapes() && ref.Form != usage.InLink {
		return root + path.Join(f.PluginPath, name)
	}
	return name
}

// launcherFinds reports whether a command's launcher supplies the extension that is left out, as Node does.
func (f *facts) launcherFinds(ref usage.Reference) bool {
	if ref.Command == nil || ref.Command.Call.Launcher == "" || hasExtension(ref.Name) {
		return false
	}
	script := f.Script(f.withOtherExtension(ref.Name))
	return script != nil && script.Language != nil && !script.Language.NeedsExtension && !script.IsShell()
}

var documentName = lazy.Regexp(`[\s\x60(]([\w-]+\.md)\b`)

// checkDocumentNames looks at bare names in sentences. One could be anyone's
// file, unless it is the skill's own but for letter case.
func checkDocumentNames(f *facts, r *reporter) {
	for _, at := range documentName().FindAllStringSubmatchIndex(f.Text, maxReports) {
		name := f.Text[at[2]:at[3]]
		if f.Has(name) || strings.EqualFold(name, "readme.md") {
			continue
		}
		if near := nearest(f, r, name); strings.EqualFold(near, name) && near != f.Main {
			place := lineIn(f.Main, excerpt.LineAt(f.Text, at[2]))
			r.report(problem{
				kind:    finding.MissingFile,
				at:      place,
				subject: name,
				message: name + " is not in the skill, but " + near + " is; Linux tells them apart",
				fix:     "Change it to `" + near + "`.",
				edits:   f.correctReference(usage.Reference{Place: place, Text: name, Name: name, Form: usage.InProse}),
			})
		}
	}
}

func checkLoads(f *facts, r *reporter) {
	for _, file := range f.absent {
		if slices.ContainsFunc(file.names, func(name string) bool { return f.WhyLeftOut(name) != "" }) {
			continue
		}
		r.report(problem{
			kind:    finding.MissingFile,
			at:      file.at,
			subject: file.names[0],
			message: file.names[0] + " is loaded here, and is not in " + holder(f, file.names[0]),
			fix:     "Add the file to " + holder(f, file.names[0]) + ", or correct the path.",
			certain: true,
			edits:   f.correctLoad(file),
		})
	}
}

var withoutSeparators = strings.NewReplacer("-", "", "_", "")

// nearest returns the published file that a wrong path most likely means, or "".
func nearest(f *facts, r *reporter, name string) string {
	if r.flooded() { // each search goes through every file
		return ""
	}
	return f.lookalike(name)
}

func (f *facts) lookalike(name string) string {
	for _, file := range f.Files {
		if strings.EqualFold(file, name) {
			return file
		}
	}
	base := withoutSeparators.Replace(path.Base(name))
	for _, file := range f.Files {
		if file != f.Main && strings.EqualFold(withoutSeparators.Replace(path.Base(file)), base) {
			return file
		}
	}
	return f.withOtherExtension(name)
}

// misplaced returns the file that a path means if it was written from the wrong folder of the plugin, or "".
func misplaced(f *facts, r *reporter, name string) string {
	if f.PluginRoot == "" || r.flooded() {
		return ""
	}
	if !f.InPlugin(name) {
		if fromTop := f.Name(path.Join(f.PluginRoot, name)); f.HasFile(fromTop) {
			return fromTop
		}
		return siblingsScript(f, name)
	}
	for strings.HasPrefix(name, "../") {
		name = name[len("../"):]
	}
	if f.HasFile(name) && name != f.Main {
		return name
	}
	if found := f.FindInPlugin(name); len(found) == 1 {
		return found[0]
	}
	return ""
}

// siblingsScript returns a script of another skill in the plugin that has the same path there, or "".
func siblingsScript(f *facts, name string) string {
	if !languages.All.IsCode(name) || !strings.Contains(name, "/") || f.lookalike(name) != "" {
		return ""
	}
	found := f.FindInPlugin(name)
	isNamed := func(file string) bool {
		return strings.Contains(f.Text, path.Base(strings.TrimSuffix(file, name)))
	}
	if at := slices.IndexFunc(found, isNamed); at >= 0 {
		return found[at]
	}
	return ""
}
