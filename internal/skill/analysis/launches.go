package analysis

import (
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/shell"
)

// launches returns how the documents start scripts, themselves or through a shell script.
func (a *Analysis) launches() []lang.Launch {
	var all []lang.Launch
	for _, c := range a.Commands {
		if c.Script != "" {
			all = append(all, a.launch(c.Place, c.Script, c.Call))
		}
	}
	for _, script := range a.Scripts {
		if script.Documented && script.IsShell() && script.Source != nil {
			all = append(all, a.launchesIn(script)...)
		}
	}
	return all
}

func (a *Analysis) launchesIn(wrapper *lang.Script) []lang.Launch {
	started := map[string][]string{}
	for _, imp := range wrapper.Source.Imports {
		started[imp.Name] = imp.Files
	}
	text, _ := a.Read(wrapper.Name)
	commands, _ := shell.Parse(text) // a syntax error is a finding of its own
	var all []lang.Launch
	for _, command := range commands {
		call, _ := languages.All.Invocation(command)
		for _, script := range started[call.Script] {
			all = append(all, a.launch(skill.Place{File: wrapper.Name, Line: command.Line}, script, call))
		}
	}
	return all
}

func (a *Analysis) launch(at skill.Place, script string, call lang.Invocation) lang.Launch {
	if len(call.Lead) == 0 {
		return lang.DirectLaunch(a.Skill, script)
	}
	return lang.Launch{Place: at, Script: script, Lead: call.Lead}
}
