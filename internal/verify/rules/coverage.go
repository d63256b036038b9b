package rules

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/sys/excerpt"
)

// coverage lists the scripts that the documents name, and those of them that ran for more than their help.
func (in *inquiry) coverage() *contract.Coverage {
	ran := map[string]bool{}
	for _, st := range in.steps {
		for i, p := range st.Ran {
			c := st.within[i]
			if c != nil && isProbe(c.top.ScriptArgs) || onlyChecksSyntax(&p) {
				continue
			}
			if c != nil {
				ran[c.script] = true
			}
			for _, load := range p.Loads {
				ran[in.Skill.Published(load.File)] = true
			}
		}
	}
	// A shell reads a script that it sources, and starts no process for it.
	for name := range in.Skill.Sources.AlwaysLoaded(slices.Collect(maps.Keys(ran))...) {
		ran[name] = ran[name] || languages.All.IsShell(name)
	}
	coverage := &contract.Coverage{}
	indirect := map[string]bool{}
	for _, c := range in.calls {
		indirect[c.script] = indirect[c.script] || c == c.top && in.isDocumentedIndirectly(c)
	}
	for _, script := range in.Skill.Scripts {
		isNamed := script.Documented && (len(script.Launchers) > 0 || in.Skill.Mentions(path.Base(script.Name)))
		if !isNamed && !indirect[script.Name] {
			continue
		}
		coverage.Scripts = append(coverage.Scripts, script.Name)
		if ran[script.Name] {
			coverage.Ran = append(coverage.Ran, script.Name)
		}
	}
	return coverage
}

// untried returns what the reason of a pass has to add about the scripts that did not run.
func untried(coverage *contract.Coverage, observed bool) string {
	missed := slices.DeleteFunc(slices.Clone(coverage.Scripts), func(name string) bool {
		return slices.Contains(coverage.Ran, name)
	})
	switch {
	case len(missed) == 0:
		return ""
	case !observed:
		return "; but no command was observed, so none of the skill's scripts is known to have run"
	case len(coverage.Ran) == 0:
		return "; but no command called one of the skill's scripts"
	}
	return fmt.Sprintf("; %d of its %d documented scripts did not run: %s",
		len(missed), len(coverage.Scripts), someOf(missed))
}

// someOf lists the first few names.
func someOf(names []string) string {
	var shown []string
	for _, name := range names[:min(len(names), 3)] {
		shown = append(shown, excerpt.Clip(name, 80))
	}
	return strings.Join(shown, ", ") + excerpt.AndMore(len(names)-len(shown))
}
