package rules

import (
	"cmp"
	"path/filepath"
	"slices"

	"skill-publish-verify/internal/lang"
)

// avoidance returns how the agent stepped around a fault with the same input, as a repair; or "".
func (in *inquiry) avoidance(f failure, next *call) string {
	if f.reason == lang.NoFile {
		return ""
	}
	return cmp.Or(in.otherLaunch(f.call.top, next.top), in.respeltPath(f.call.top, next.top), in.otherOptions(f, next))
}

// respeltPath finds that two calls differ only in how they spell a path, as "./site" and "/job/site" do.
func (in *inquiry) respeltPath(failed, worked *call) string {
	if len(failed.ScriptArgs) != len(worked.ScriptArgs) || failed.Dir != worked.Dir {
		return ""
	}
	respelt := ""
	for i, arg := range failed.ScriptArgs {
		if in.Skill.path(arg, failed.Dir) != in.Skill.path(worked.ScriptArgs[i], failed.Dir) {
			return ""
		}
		if filepath.IsAbs(arg) != filepath.IsAbs(worked.ScriptArgs[i]) {
			respelt = "spelt the path " + in.Skill.short(arg, maxSubject) + " another way"
		}
	}
	return respelt
}

// otherLaunch finds that a call failed as the documents start it, and worked with another shell or as a module.
func (in *inquiry) otherLaunch(failed, worked *call) string {
	script := in.Skill.Script(failed.script)
	if script == nil || len(script.Launchers) == 0 || !in.haveSameArguments(failed, worked) {
		return ""
	}
	isModule := func(f form) bool { return f.module }
	switch {
	case in.Skill.Published(worked.Script) == "" && in.Skill.Published(failed.Script) != "":
		return "ran a copy of it"
	case isRunAsModule(worked) && !slices.ContainsFunc(in.formsOf(failed.script).forms, isModule):
		return "ran it as a module"
	case script.IsShell() && failed.Name != worked.Name && !slices.Contains(script.Launchers, worked.Name):
		return "ran it with " + worked.Name
	}
	return ""
}

// haveSameArguments allows for paths that start from each call's own directory.
func (in *inquiry) haveSameArguments(a, b *call) bool {
	return slices.EqualFunc(a.ScriptArgs, b.ScriptArgs, func(first, second string) bool {
		return first == second || in.Skill.path(first, a.Dir) == in.Skill.path(second, b.Dir)
	})
}

// otherOptions finds a documented flag or choice that never worked, and that the agent only had to do without.
func (in *inquiry) otherOptions(f failure, next *call) string {
	failed := f.call.top.ScriptArgs
	forms := in.formsOf(f.call.top.script)
	isNewInput := func(arg string) bool {
		return !slices.Contains(failed, arg) && (!isKeyword(arg) || !forms.hasArg(arg))
	}
	_, documented := forms.exactMatch(failed, "")
	if !documented || slices.ContainsFunc(next.top.ScriptArgs, isNewInput) {
		return ""
	}
	for _, arg := range failed {
		isOption := forms.hasArg(arg) && (isFlag(arg) || forms.isChoice(arg))
		if isOption && !in.workedWith[argument{in.taskOf(f.call), arg}] {
			return "left out the documented " + arg
		}
	}
	return ""
}
