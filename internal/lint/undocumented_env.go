package lint

import (
	"slices"
	"strings"

	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/usage"
)

var everyoneHas = lang.OneOf("HOME", "PATH", "USER", "PWD", "SHELL", "TMPDIR", "LANG", "TERM",
	"USERPROFILE", "APPDATA", "LOCALAPPDATA")

// undocumentedEnv is a warning only, since many such variables are fallbacks.
var undocumentedEnv = rule{name: "undocumented_env", check: func(f *facts, r *reporter) {
	assigned := assignedVariables(f)
	for _, script := range f.Scripts {
		if script.Source == nil {
			continue
		}
		for _, v := range script.Source.Variables {
			if assigned[v.Name] || !lang.IsSecretName(v.Name) && (!v.Required || everyoneHas(v.Name)) {
				continue
			}
			p := problem{
				kind:    finding.UndocumentedEnv,
				at:      lineIn(script.Name, v.Line),
				subject: v.Name,
				message: "the variable " + v.Name + " is read, and no document names it",
				fix:     "Say in SKILL.md what `" + v.Name + "` is, and where a user gets it.",
			}
			isExplained := f.explains(v.Name, script.Name)
			if usage.IsPlaceholder(v.Name) {
				// A plugin's hooks and servers do get these, and no document runs those.
				isExplained = !script.Documented || strings.Contains(f.Documents(), v.Name+"=")
				p.message = v.Name + " is read as a variable, and a host only puts its value in the text of SKILL.md"
				p.fix = usage.PlaceholderFix(v.Name, script.Name)
			}
			if !isExplained && (usage.IsPlaceholder(v.Name) || !f.doesWithout(script, v)) {
				r.report(p)
			}
		}
	}
}}

// assignedVariables returns those that any script sets, since one often sets them for the next.
func assignedVariables(f *facts) map[string]bool {
	assigned := map[string]bool{}
	for _, script := range f.Scripts {
		if script.Source == nil {
			continue
		}
		for _, v := range script.Source.Variables {
			assigned[v.Name] = assigned[v.Name] || v.Set
		}
	}
	return assigned
}

// explains reports whether a variable is named by a document, or set by a shell script that one runs.
// A script of another skill in the plugin is explained by that skill.
func (f *facts) explains(variable, script string) bool {
	if strings.Contains(f.Documents(), variable) || strings.Contains(f.Instructions(), "export "+variable+"=") {
		return true
	}
	return slices.ContainsFunc(lang.PublishedAbove(f.Skill, script, skill.FileName), func(name string) bool {
		text, _ := f.Read(name)
		return strings.Contains(text, variable)
	})
}
