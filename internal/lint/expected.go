package lint

import (
	"path"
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
	isCodeDir         = lang.OneOf("script", "bin", "lib")
	isDomainEnding    = lang.OneOf(".com", ".org", ".io")
)

// expectation says how surely the skill should ship what a reference names.
type expectation int

const (
	unexpected expectation = iota
	probable
	certain
)

func probableIf(condition bool) expectation {
	if condition {
		return probable
	}
	return unexpected
}

// expects judges a reference by its form and its path.
func (f *facts) expects(ref usage.Reference) expectation {
	if ref.File == f.Main && f.InPlugin(ref.Name) {
		return f.expectsInPlugin(ref)
	}
	if ref.File != f.Main || !ref.InSkill() || !ref.Concrete() || ref.Made || ref.IsModule() {
		return unexpected
	}
	isCommand := ref.Form == usage.AsCommand
	switch {
	case ref.Form == usage.InLink:
		return f.expectsLink(ref)
	case ref.Foreign, f.made[ref.Name], !isCommand && !hasExtension(ref.Name):
		return unexpected
	case ref.Anchor != usage.Bare:
		return expectsAnchored(ref)
	case isCommand:
		return probableIf(f.looksLikeOwnScript(ref.Name))
	}
	return probableIf(ref.Form == usage.InProse && inConventionalDir(ref.Name))
}

// expectsInPlugin judges a path that leaves the skill for its plugin. What
// would be an outside reference of the skill by itself weighs the same here.
func (f *facts) expectsInPlugin(ref usage.Reference) expectation {
	switch {
	case ref.Foreign, ref.Made, f.made[ref.Name], ref.IsModule(), !ref.Concrete(), isUsersPath(ref):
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

// looksLikeOwnScript judges a command's path that could as well start from the user's project.
func (f *facts) looksLikeOwnScript(name string) bool {
	top, _, nested := strings.Cut(name, "/")
	if inConventionalDir(name) || nested && f.Has(top) {
		return true
	}
	return languages.All.IsCode(name) && (nested && isCodeDir(top) || f.isNamesake(name))
}

// isNamesake reports whether a script is named for the skill.
func (f *facts) isNamesake(name string) bool {
	stem := lang.Normalize(strings.TrimSuffix(name, path.Ext(name)))
	folder := lang.Normalize(f.Folder)
	return len(stem) > 3 && (strings.Contains(folder, stem) || strings.Contains(stem, folder))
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
