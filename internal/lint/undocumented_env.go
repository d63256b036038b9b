package lint

import (
	"slices"
	"strings"

	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill/usage"
)

var everyoneHas = lang.OneOf("HOME", "PATH", "USER", "PWD", "SHELL", "TMPDIR", "LANG", "TERM",
	"USERPROFILE", "APPDATA", "LOCALAPPDATA")

// undocumentedEnv is a warning only, since many such variables are fallbacks.
var undocumentedEnv = rule{name: "undocumented_env", check: func(f *facts, r *reporter) {
	for _, script := range f.Scripts {
		if script.Source == nil {
			continue
		}
		for _, v := range neededFromOutside(script.Source.Variables) {
			p := problem{
				kind:    finding.UndocumentedEnv,
				at:      lineIn(script.Name, v.Line),
				subject: v.Name,
				message: "the variable " + v.Name + " is read, and no document names it",
				fix:     "Say in SKILL.md what `" + v.Name + "` is, and where a user gets it.",
			}
			isExplained := strings.Contains(f.Documents(), v.Name)
			if usage.IsPlaceholder(v.Name) {
				// A plugin's hooks and servers do get these, and no document runs those.
				isExplained = !script.Documented || strings.Contains(f.Documents(), v.Name+"=")
				p.message = v.Name + " is read as a variable, and a host only puts its value in the text of SKILL.md"
				p.fix = usage.PlaceholderFix(v.Name, script.Name)
			}
			if !isExplained {
				r.report(p)
			}
		}
	}
}}

// neededFromOutside returns the uses of the variables that a script's user has to set.
func neededFromOutside(variables []lang.Variable) []lang.Variable {
	assigned := map[string]bool{}
	for _, v := range variables {
		assigned[v.Name] = assigned[v.Name] || v.Set
	}
	return slices.DeleteFunc(slices.Clone(variables), func(v lang.Variable) bool {
		needed := lang.IsSecretName(v.Name) || v.Required && !everyoneHas(v.Name)
		return !needed || assigned[v.Name]
	})
}
