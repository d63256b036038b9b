package lint

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/usage"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

var (
	isCodeDir     = lang.OneOf("script", "bin", "lib")
	isProjectTool = lang.OneOf("docker", "docker-compose", "kubectl", "helm", "terraform", "make", "cargo", "go", "mvn",
		"gradle", "pytest", "black", "ruff", "pylint", "git", "hardhat", "forge", "torchrun", "accelerate")
	namesProject = lazy.Regexp(`(?i)\b(?:your|the user's|their|target|upstream|generated|new|this) (?:own )?` +
		`(?:project|repo|repository|codebase|app|workspace)\b|\b(?:project|repo|repository|workspace)(?:'s| root)|` +
		`\be\.g\.|\bfor example\b|\byour own\b`)
	namesRepository = lazy.Regexp(`\bgit(?:hub|lab)\.com/[\w.-]+/[\w.-]+`)
)

// expectsScript judges a command whose script is absent, and whose path could as well start from the user's project
// or from another repository.
func (f *facts) expectsScript(ref usage.Reference) expectation {
	if !f.looksLikeOwnScript(ref.Name) {
		return unexpected
	}
	p := f.passageAt(ref.Place)
	switch {
	case f.isHandedOver(ref.Name), namesProject().MatchString(p.remarks()):
		return unexpected
	case f.isAboutSkills(), p.isOptional():
		return probable
	case ref.ByHost, f.hasLookalike(ref.Name), f.isListedAsOwn(ref.Name):
		return certain
	case f.worksOnProject(p.block):
		return unexpected
	case f.keepsScriptsLike(ref.Name):
		return certain
	}
	// With no code of its own, a skill that links to a repository explains that one's scripts.
	return probableIf(len(f.Scripts) > 0 || !namesRepository().MatchString(f.Text))
}

func (f *facts) looksLikeOwnScript(name string) bool {
	top, _, nested := strings.Cut(name, "/")
	if inConventionalDir(name) || nested && f.Has(top) {
		return true
	}
	return languages.All.IsCode(name) && (nested && isCodeDir(top) || f.isNamesake(name))
}

// isNamesake reports whether a script is named for the skill. One word of the skill's name, as "server" is of
// "mcp-server", is as likely to name the user's file.
func (f *facts) isNamesake(name string) bool {
	stem := lang.Normalize(strings.TrimSuffix(name, path.Ext(name)))
	folder := lang.Normalize(f.Folder)
	if strings.Contains(name, "/") {
		return strings.Contains(name, f.Folder+"/")
	}
	isPhraseOfName := strings.Contains(stem, "-") && strings.Contains(folder, stem)
	return len(stem) > 3 && (strings.Contains(stem, folder) || isPhraseOfName)
}

// isHandedOver reports whether the user gets a script from the skill: as a template, from a block of a document,
// or from a script that writes it.
func (f *facts) isHandedOver(name string) bool {
	base := path.Base(name)
	isTemplate := func(file string) bool { return skill.IsMaterial(file) && strings.HasPrefix(path.Base(file), base) }
	isShown := func(b *skill.Block) bool {
		if !b.Code || b.IsShell() {
			return false
		}
		title, _, _ := strings.Cut(b.Text, "\n")
		lead := b.Previous
		isCaptioned := lead != nil && !lead.Code && len(lead.Text) < len(name)+30 && strings.Contains(lead.Text, base)
		return languages.All.OfFence(b.Language) != nil && (isCaptioned || strings.Contains(title, base))
	}
	writesIt := func(script *lang.Script) bool {
		text, _ := f.Read(script.Name)
		return script.Documented && (strings.Contains(text, name+`"`) || strings.Contains(text, name+`'`))
	}
	return slices.ContainsFunc(f.Files, isTemplate) || slices.ContainsFunc(f.Document(f.Main).Blocks, isShown) ||
		slices.ContainsFunc(f.Scripts, writesIt) || f.Document(f.Main).AsksEdit(name)
}

// hasLookalike reports whether the skill has the script under a slightly different path, or its plugin does.
func (f *facts) hasLookalike(name string) bool {
	return f.lookalike(name) != "" || strings.Contains(name, "/") && len(f.FindInPlugin(name)) > 0
}

var contentsHeading = lazy.Regexp(`(?i)\b(?:bundled|included|available|helper) (?:scripts|files|resources|tools)\b|` +
	`^\W*(?:scripts|resources)\W*$`)

// isListedAsOwn reports whether SKILL.md gives a script as a part of the skill, in a list or in a drawing.
func (f *facts) isListedAsOwn(name string) bool {
	return slices.ContainsFunc(f.Document(f.Main).Blocks, func(b *skill.Block) bool {
		if !strings.Contains(b.Text, path.Base(name)) {
			return false
		}
		if b.Code {
			return strings.Contains(b.Text, skill.FileName) && strings.Contains(b.Text, "─ ")
		}
		return slices.ContainsFunc(b.Sections, contentsHeading().MatchString)
	})
}

// worksOnProject reports whether a block runs the tools of a project, and none of the skill's scripts.
func (f *facts) worksOnProject(b *skill.Block) bool {
	found := false
	for _, command := range b.Commands() {
		if call, ok := languages.All.Invocation(command); ok && f.HasFile(path.Clean(call.Script)) {
			return false
		}
		args := shell.Unwrap(command.Args)
		found = found || len(args) > 0 && isProjectTool(args[0]) || slices.Contains(args, "pytest")
	}
	return found && b.Code
}

// keepsScriptsLike reports whether the skill has scripts in the same folder, and its commands write their paths in
// the same way. Beside "{baseDir}/scripts/a.py", a plain "scripts/b.py" is the user's.
func (f *facts) keepsScriptsLike(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	inFolder := func(script *lang.Script) bool {
		return strings.HasPrefix(script.Name, top+"/") || top == name && !strings.Contains(script.Name, "/")
	}
	anchors := map[usage.Anchor]bool{}
	for _, ref := range f.References {
		if ref.Command != nil && ref.Command.Script != "" {
			anchors[ref.Anchor] = true
		}
	}
	return slices.ContainsFunc(f.Scripts, inFolder) && (anchors[usage.Bare] || len(anchors) == 0)
}
