package lint

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/usage"
	"skill-publish-verify/internal/sys/lazy"
)

// The rules here foresee what a run under a condition is sure to show.

func withSpaces(t *trial) {
	for _, line := range t.Lines {
		words := line.Example.Args
		at := -1
		if line.Command != nil && line.Command.Script != "" {
			at = slices.Index(words, line.Command.Call.Script)
		} else if len(words) == 2 && words[0] == "cd" {
			at = 1
		}
		if at < 0 || line.Skip != "" || isWindowsShell(line.Block) {
			continue
		}
		spelt := line.Example.Spelt[at]
		if strings.IndexAny(spelt, "${<") == 0 && t.Resolve(line, words[at]).Anchor == usage.SkillDir {
			t.breaks(line.Place, breakage{
				name:    "unquoted folder",
				problem: "the shell splits " + spelt + ", which is not in quotes",
				fix:     "Put double quotes around each path that starts at the skill's folder, as in `\"" + spelt + "\"`.",
			})
		}
	}
}

func withoutModes(t *trial) {
	for _, c := range t.Commands {
		// One that is not executable here is not_executable.
		if !c.Direct || !t.IsExecutable(c.Script) || skill.AsksChmod(t.Documents(), c.Script) {
			continue
		}
		fix := "Call it through its interpreter."
		if lead := lang.DirectLaunch(t.Skill, c.Script).Lead; len(lead) > 0 {
			lead[0] = path.Base(lead[0])
			fix = "Call it through its interpreter: `" + strings.Join(lead, " ") + " " + c.Text + "`."
		}
		t.breaks(c.Place, breakage{
			name:    c.Script,
			problem: c.Script + " is called directly, and is no longer executable",
			fix:     fix,
		})
	}
}

var callsRequire = lazy.Regexp(`(?:^|[^\w.$])require\(`)

func inProject(t *trial) {
	for _, script := range t.Scripts {
		if path.Ext(script.Name) != ".js" || !script.Documented || script.Source == nil {
			continue
		}
		text, _ := t.Read(script.Name)
		hasManifest := len(lang.PublishedAbove(t.Skill, script.Name, "package.json")) > 0
		if hasManifest || strings.Contains(text, "createRequire") || !t.isRunByNode(script) {
			continue
		}
		lines := t.linesOf(text)
		for _, imp := range script.Source.Imports {
			if imp.Required(true) && imp.Line > 0 && imp.Line <= len(lines) && callsRequire().MatchString(lines[imp.Line-1]) {
				t.breaks(lineIn(script.Name, imp.Line), breakage{
					name:    "require",
					problem: "Node takes " + script.Name + " for an ES module, which has no `require`",
					fix:     "Put a package.json with `{\"type\": \"commonjs\"}` beside SKILL.md.",
				})
				break
			}
		}
	}
}

// isRunByNode is false for a script that only another runtime loads. Bun has require in any module.
func (f *facts) isRunByNode(script *lang.Script) bool {
	for _, launch := range launchesOf(f, script) {
		if launch.Through("node") {
			return true
		}
	}
	return false
}

func withOldPython(t *trial) {
	l := languages.All.Named("Python")
	newest, file := newestFeature(t.facts, l, func(name string) bool { return t.Script(name).Documented })
	if !newest.Since.After(l.Versions.Oldest) || l.Versions.Stated(t.Survey(l)) != (lang.Version{}) {
		return
	}
	t.breaks(lineIn(file, newest.Line), breakage{
		name:    "version",
		users:   "users of Python " + l.Versions.Oldest.String(),
		problem: fmt.Sprintf("%s needs Python %s, and the skill names no version", newest.What, newest.Since),
		fix:     fmt.Sprintf("Put `compatibility: Needs Python %s or newer.` in the frontmatter.", newest.Since),
	})
}
