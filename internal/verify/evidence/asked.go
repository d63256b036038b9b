package evidence

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/lang/node"
	"skill-publish-verify/internal/skill"
)

// anyText reports whether SKILL.md, or a published file that is selected,
// satisfies test. A file that the agent has changed no longer speaks for the skill.
func (b *Baseline) anyText(selected func(name string) bool, test func(text string) bool) bool {
	return test(b.SkillMD) || slices.ContainsFunc(b.Tree.Files, func(name string) bool {
		if name == skill.FileName || !selected(name) {
			return false
		}
		return test(b.text(name)) && sumOf(filepath.Join(b.Dir, name)).Hash == b.Files[name].Hash
	})
}

func wordPattern(words ...string) *regexp.Regexp {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = regexp.QuoteMeta(word)
	}
	return regexp.MustCompile(`(?i)(?:^|[^\w-])(?:` + strings.Join(quoted, "|") + `)(?:$|[^\w-])`)
}

// documents reports whether any document names one of the words.
func (b *Baseline) documents(words ...string) bool {
	return b.anyText(skill.IsDocument, wordPattern(words...).MatchString)
}

// AsksEdit reports whether SKILL.md asks its reader to change, create or remove a file of the skill.
func (b *Baseline) AsksEdit(file string) bool {
	if !strings.Contains(b.SkillMD, filepath.Base(file)) {
		return false
	}
	if b.document == nil {
		b.document = skill.ParseDocument(skill.FileName, b.SkillMD)
	}
	return b.document.AsksEdit(file)
}

// AsksChmod reports whether the skill asks for a file to be made executable, or has a script that does it.
func (b *Baseline) AsksChmod(file string) bool {
	return b.anyText(func(name string) bool { return skill.IsDocument(name) || languages.All.IsShell(name) }, func(text string) bool { return skill.AsksChmod(text, file) })
}

// onlyPromisedPackagesAdded reports whether all that changed in the root
// package.json is what a documented "npm install NAME" does to it.
func (b *Baseline) onlyPromisedPackagesAdded() bool {
	var rest [2]string
	for i, text := range []string{b.PackageJSON, b.text(node.PackageJSON)} {
		// The file is free-form, and all of it has to be compared.
		var manifest map[string]any
		if json.Unmarshal([]byte(text), &manifest) != nil {
			return false
		}
		for _, group := range []string{"dependencies", "devDependencies"} {
			packages, _ := manifest[group].(map[string]any)
			for name := range packages {
				if b.Promised.HasNode(name) && !strings.Contains(b.PackageJSON, `"`+name+`"`) {
					delete(packages, name)
				}
			}
			if len(packages) == 0 {
				delete(manifest, group)
			}
		}
		canonical, _ := json.Marshal(manifest)
		rest[i] = string(canonical)
	}
	return rest[0] == rest[1]
}
