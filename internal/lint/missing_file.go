package lint

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/generated"
	"skill-publish-verify/internal/sys/lazy"
)

var (
	fileExtension = lazy.Regexp(`\.[A-Za-z][A-Za-z0-9]{0,7}$`)
	documentName  = lazy.Regexp("[\\s`(]([\\w-]+\\.md)\\b")
	buildStep     = lazy.Regexp(`(?m)\b(?:run|yarn|pnpm|bun|cargo|go|swift) build\b|"(?:prepare|postinstall)"|\b(?:tsc|cmake|mvn|gradle)\b|^\s*make\b`)
)

func missingFile(c *checker) {
	for _, r := range c.references {
		expected, certain := c.expects(r)
		// In whichever document, a command that only lacks its script's extension is about the skill's own.
		expected = expected || r.form == asCommand && r.inSkill() && !r.call.Module && c.withExtension(r.name) != ""
		if !expected || c.Has(r.name) || c.script(r) != "" || c.leftOut(r.name) != "" && c.leftOut(r.name) != skill.OutTests || c.isBuilt(r.name) {
			continue
		}
		fix := "Add the file to the skill, or correct or remove the reference."
		if near := c.nearest(r.name); near != "" {
			fix = fmt.Sprintf("Change it to `%s`, if that is the file meant; otherwise add the file, or remove the reference.", near)
			// What differs only in letter case works on the author's Mac and fails on Linux.
			certain = certain || strings.EqualFold(near, r.name)
		}
		c.report(contract.KindMissingFile, certain, r.place, r.name, r.name+" is not in the skill", fix)
	}
	// A bare name in a sentence could be anyone's file, unless it is the skill's own but for letter case.
	for _, at := range documentName().FindAllStringSubmatchIndex(c.Text, maxOfAKind) {
		name := c.Text[at[2]:at[3]]
		if c.Has(name) || strings.EqualFold(name, "readme.md") {
			continue
		}
		if near := c.nearest(name); strings.EqualFold(near, name) && near != c.Main {
			c.report(contract.KindMissingFile, false, place{c.Main, excerpt.LineAt(c.Text, at[2])}, name, name+" is not in the skill, but "+near+" is; Linux tells them apart", "Change it to `"+near+"`.")
		}
	}
	for _, l := range c.loads {
		if c.leftOut(l.name) == "" && c.leftOut(l.name+".js") == "" {
			c.report(contract.KindMissingFile, true, l.place, l.name, l.name+" is loaded here, and is not in the skill", "Add the file to the skill, or correct the path.")
		}
	}
}

// expects reports whether a reference is to something that the skill should
// ship, and whether its form leaves no doubt of that.
func (c *checker) expects(r reference) (expected, certain bool) {
	if r.file != c.Main || !r.inSkill() || !r.concrete() || r.made || r.call.Module {
		return false, false
	}
	top, _, nested := strings.Cut(r.name, "/")
	isFile := fileExtension().MatchString(r.name)
	conventional := nested && slices.Contains([]string{"scripts", "references", "reference", "assets"}, strings.ToLower(top))
	switch {
	case r.form == inLink:
		// "[text](url)" and "![alt](example.com)" show the syntax.
		expected = isFile && !slices.Contains([]string{".com", ".org", ".io"}, path.Ext(top)) || !isFile && strings.HasSuffix(r.text, "/") || conventional
	case r.foreign || !isFile && r.form != asCommand || c.isMade(r.name):
		return false, false
	case r.anchor != bare:
		// Data is often made later, by the skill or its user.
		isContent := skill.IsCode(r.name) || skill.IsManifest(r.name) || conventional && skill.IsDocument(r.name)
		return isContent || conventional || r.form == asCommand, isContent && (r.anchor == skillDir || r.form == asCommand)
	case r.form == asCommand:
		// A script with no folder before it is mostly the user's own, unless it is named for the skill.
		stem := skill.Normalize(strings.TrimSuffix(r.name, path.Ext(r.name)))
		namesake := len(stem) > 3 && skill.IsCode(r.name) && (strings.Contains(skill.Normalize(c.Folder), stem) || strings.Contains(stem, skill.Normalize(c.Folder)))
		return conventional || namesake || nested && (c.Has(top) || slices.Contains([]string{"script", "bin", "lib"}, top) && skill.IsCode(r.name)), false
	default:
		return r.form == inProse && conventional, false
	}
	return expected, expected && !c.isMade(r.name) && (!r.foreign || conventional)
}

// isMade reports whether any part of the documents has a path written.
func (c *checker) isMade(name string) bool {
	if c.made == nil {
		c.made = map[string]bool{}
		for _, r := range c.references {
			c.made[r.name] = c.made[r.name] || r.made
		}
	}
	return c.made[name]
}

// leftOut returns why a path that is in the author's folder is not published, or "".
func (c *checker) leftOut(name string) string {
	for _, out := range c.LeftOut {
		if disk.Within(out.Path, name) {
			return out.Reason
		}
	}
	return ""
}

// isBuilt reports whether a path is what an install or a build of the skill makes.
func (c *checker) isBuilt(name string) bool {
	parts := strings.Split(name, "/")
	among := func(dirs ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(dirs, part) })
	}
	if among("dist", "build", "target") {
		manifest, _ := c.Read(skill.PackageJSON)
		return buildStep().MatchString(c.allDocuments() + manifest)
	}
	return generated.IsInstalled(name) || path.Ext(name) == ".js" && c.Has(strings.TrimSuffix(name, ".js")+".ts")
}

// withExtension returns the published script that has this path but for its extension, or "".
func (c *checker) withExtension(name string) string {
	for _, extension := range []string{".py", ".sh"} { // Node adds its own
		if c.Has(name + extension) {
			return name + extension
		}
	}
	return ""
}

// nearest returns the published file that a wrong path most likely means, or "".
func (c *checker) nearest(name string) string {
	if c.counts[contract.KindMissingFile] > maxOfAKind {
		return ""
	}
	loose := strings.NewReplacer("-", "", "_", "")
	for _, same := range []func(file string) bool{
		func(file string) bool { return strings.EqualFold(file, name) },
		func(file string) bool {
			return file != c.Main && strings.EqualFold(loose.Replace(path.Base(file)), loose.Replace(path.Base(name)))
		},
	} {
		if i := slices.IndexFunc(c.Files, same); i >= 0 {
			return c.Files[i]
		}
	}
	return c.withExtension(name)
}
