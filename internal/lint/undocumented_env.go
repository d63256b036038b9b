package lint

import (
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang/python/pysrc"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/lazy"
)

var (
	secretName    = lazy.Regexp(`(?:^|_)(?:API_?KEY|KEY|TOKEN|SECRET|PASSWORD|CREDENTIALS?)$`)
	nodeVariable  = lazy.Regexp(`process\.env(?:\.|\[["'])([A-Z][A-Z0-9_]+)`)
	shellVariable = lazy.Regexp(`\$\{?([A-Z][A-Z0-9]*_[A-Z0-9_]+)`)
	everyoneHas   = strings.Fields("HOME PATH USER PWD SHELL TMPDIR LANG TERM USERPROFILE APPDATA LOCALAPPDATA")
)

// undocumentedEnv is a warning only, since many such variables are fallbacks.
func undocumentedEnv(c *checker) {
	for _, name := range c.scripts {
		used := c.variablesOf(name)
		for _, v := range used {
			needed := secretName().MatchString(v.Name) || v.Required && !slices.Contains(everyoneHas, v.Name)
			if !needed || slices.ContainsFunc(used, func(u pysrc.Variable) bool { return u.Name == v.Name && u.Set }) || strings.Contains(c.allDocuments(), v.Name) {
				continue
			}
			c.report(contract.KindUndocumentedEnv, false, place{name, v.Line}, v.Name, "the variable "+v.Name+" is read, and no document names it",
				"Say in SKILL.md what `"+v.Name+"` is, and where a user gets it.")
		}
	}
}

func (c *checker) variablesOf(name string) (used []pysrc.Variable) {
	if source := c.source(name); source != nil {
		return source.Variables
	}
	variable := shellVariable()
	if skill.IsNode(name) {
		variable = nodeVariable()
	} else if !c.isShell(name) {
		return nil
	}
	text, _ := c.Read(name)
	for _, at := range variable.FindAllStringSubmatchIndex(text, 200) {
		if v := text[at[2]:at[3]]; secretName().MatchString(v) {
			used = append(used, pysrc.Variable{Name: v, Line: excerpt.LineAt(text, at[0]), Set: strings.HasPrefix(text, v+"=") || strings.Contains(text, "\n"+v+"=") || strings.Contains(text, "local "+v)})
		}
	}
	return used
}
