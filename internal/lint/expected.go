package lint

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/usage"
	"skill-publish-verify/internal/sys/generated"
	"skill-publish-verify/internal/sys/lazy"
)

var (
	fileExtension = lazy.Regexp(`\.[A-Za-z][A-Za-z0-9]{0,7}$`)

	isConventionalDir = lang.OneOf("scripts", "references", "reference", "assets")
	isDomainEnding    = lang.OneOf(".com", ".org", ".io")
)

// expectation says how surely the skill should ship what a reference names.
type expectation int

const (
	unexpected expectation = iota
	probable
	certain
)

func certainIf(condition bool) expectation {
	if condition {
		return certain
	}
	return unexpected
}

func probableIf(condition bool) expectation {
	if condition {
		return probable
	}
	return unexpected
}

// expects judges a reference by its form, its path, and what the document says around it.
func (f *facts) expects(ref usage.Reference) expectation {
	expected := f.expectsByForm(ref)
	if expected == unexpected || !ref.Concrete() || isForWindows(ref) {
		return unexpected
	}
	p := f.passageAt(ref.Place)
	if p.explainsNotation(ref) || ref.Form != usage.InLink && p.isGuarded() {
		return unexpected
	}
	return expected
}

// isForWindows reports whether a command's path has backslashes, which reading it as POSIX shell has dropped.
func isForWindows(ref usage.Reference) bool {
	return ref.Command != nil && strings.Contains(ref.Command.Text, `\`) &&
		!strings.Contains(strings.ReplaceAll(ref.Command.Text, `\\`, `\`), ref.Text)
}

func (f *facts) expectsByForm(ref usage.Reference) expectation {
	if ref.File == f.Main && f.InPlugin(ref.Name) {
		return f.expectsInPlugin(ref)
	}
	if !ref.InSkill() || ref.IsModule() && !f.wouldBeOwnModule(ref) {
		return unexpected
	}
	isCommand := ref.Form == usage.AsCommand
	switch {
	case ref.Form == usage.InLink:
		return f.expectsLink(ref)
	case f.isMisnamed(ref):
		return certain
	case ref.Foreign, f.made[ref.Name], !isCommand && !hasExtension(ref.Name):
		return unexpected
	case ref.File != f.Main: // a further document is often about the user's project
		return certainIf(runsCode(ref) && ref.Anchor == usage.SkillDir && !f.isAboutSkills())
	case isCommand && strings.Contains(ref.Name, "/") && f.inOtherCase(ref.Name) != "":
		return certain
	case ref.Anchor != usage.Bare:
		return expectsAnchored(ref)
	case ref.ByHost && strings.HasPrefix(ref.Name, "hooks/"):
		return certain
	case isCommand:
		return f.expectsScript(ref)
	}
	return probableIf(ref.Form == usage.InProse && inConventionalDir(ref.Name))
}

// wouldBeOwnModule reports whether a module that is run lies in a folder of the skill's code, and is no package there.
func (f *facts) wouldBeOwnModule(ref usage.Reference) bool {
	folder := path.Dir(ref.Name)
	isBeside := func(script *lang.Script) bool { return path.Dir(script.Name) == folder }
	return folder != "." && slices.ContainsFunc(f.Scripts, isBeside) &&
		!f.Has(strings.TrimSuffix(ref.Name, path.Ext(ref.Name)))
}

// isMisnamed reports whether a path means a file that the skill has with another extension.
func (f *facts) isMisnamed(ref usage.Reference) bool {
	// "Copy templates/a.md and fill it in" makes another file.
	isTemplate := strings.Contains(ref.Name, "template")
	if ref.Foreign || f.made[ref.Name] && !isTemplate || !strings.Contains(ref.Name, "/") && ref.Anchor == usage.Bare {
		return false
	}
	other := f.withOtherExtension(ref.Name)
	switch {
	case other == "":
		return false
	case ref.Form == usage.AsCommand:
		return f.Script(other) != nil && !hasExtension(ref.Name)
	}
	// If the documents name both, one is made from the other.
	isContent := inConventionalDir(ref.Name) || strings.HasPrefix(ref.Name, "templates/")
	return ref.File == f.Main && isContent && hasExtension(ref.Name) && !isSampleOfSettings(other) &&
		!strings.Contains(f.Instructions(), path.Base(other)) && (isTemplate || !f.Document(f.Main).AsksEdit(ref.Name))
}

func isSampleOfSettings(name string) bool {
	return strings.Contains(name, ".example") || strings.Contains(name, ".sample") || strings.HasSuffix(name, ".dist")
}

// withOtherExtension returns the published file that has a path but for its last extension, or "".
func (f *facts) withOtherExtension(name string) string {
	stem := strings.TrimSuffix(name, path.Ext(name))
	at, _ := slices.BinarySearch(f.Files, stem)
	for _, file := range f.Files[at:] {
		if !strings.HasPrefix(file, stem) {
			break
		}
		if other := strings.TrimSuffix(file, path.Ext(file)); file != name && (other == stem || other == name) {
			return file
		}
	}
	return ""
}

// expectsInPlugin judges a path that leaves the skill for its plugin. What
// would be an outside reference of the skill by itself weighs the same here.
func (f *facts) expectsInPlugin(ref usage.Reference) expectation {
	switch {
	case ref.Foreign, ref.Made, f.made[ref.Name], ref.IsModule(), isUsersPath(ref):
		return unexpected
	case runsCode(ref):
		return certain
	case ref.Anchor == usage.SkillDir && ref.Form != usage.InLink:
		if languages.All.IsCode(ref.Name) || languages.All.IsManifest(ref.Name) {
			return certain
		}
		return probableIf(ref.Form == usage.AsCommand || hasExtension(ref.Name))
	}
	return probableIf(namesOneFile(ref))
}

func (f *facts) expectsLink(ref usage.Reference) expectation {
	// "[text](url)" and "![alt](example.com)" only show the syntax.
	top, _, _ := strings.Cut(ref.Name, "/")
	isPath := strings.HasSuffix(ref.Text, "/")
	if hasExtension(ref.Name) {
		isPath = !isDomainEnding(path.Ext(top))
	}
	conventional := inConventionalDir(ref.Name)
	switch {
	case !isPath && !conventional:
		return unexpected
	case f.made[ref.Name], ref.Foreign && !conventional:
		return probable
	}
	return certain
}

// expectsAnchored judges a path that starts from the skill's folder.
// Data there is often made later, by the skill or its user, but content is not.
func expectsAnchored(ref usage.Reference) expectation {
	isCommand := ref.Form == usage.AsCommand
	conventional := inConventionalDir(ref.Name)
	isContent := languages.All.IsCode(ref.Name) || languages.All.IsManifest(ref.Name) ||
		conventional && skill.IsDocument(ref.Name)
	if isContent && (ref.Anchor == usage.SkillDir || isCommand) {
		return certain
	}
	return probableIf(isContent || conventional || isCommand)
}

func hasExtension(name string) bool { return fileExtension().MatchString(name) }

func inConventionalDir(name string) bool {
	top, _, nested := strings.Cut(name, "/")
	return nested && isConventionalDir(strings.ToLower(top))
}

// shouldShip reports whether a path that the skill needs is not one that a build or the user supplies.
func (f *facts) shouldShip(name string) bool {
	ships := !strings.HasPrefix(name, "../") || f.InPlugin(name)
	return ships && !f.isBuilt(name) && !f.Document(f.Main).AsksEdit(name)
}

// isBuilt reports whether a path is what an install or a build of the skill makes.
func (f *facts) isBuilt(name string) bool {
	if languages.All.IsBuilt(f.Skill, name) {
		return true
	}
	if lang.InBuildFolder(name) {
		return lang.MentionsBuild(f.Documents())
	}
	return generated.IsInstalled(name)
}
