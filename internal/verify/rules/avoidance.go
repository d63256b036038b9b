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
	return cmp.Or(in.respeltPath(f.call.top, next.top), in.droppedFlag(f, next))
}

// respeltPath finds that two calls differ only in how they spell a path, as "./site" and "/job/site" do.
func (in *inquiry) respeltPath(failed, worked *call) string {
	if len(failed.ScriptArgs) != len(worked.ScriptArgs) || failed.Dir != worked.Dir {
		return ""
	}
	resolve := func(arg string) string {
		if filepath.IsAbs(arg) {
			return filepath.Clean(arg)
		}
		return filepath.Join(failed.Dir, arg)
	}
	respelt := ""
	for i, arg := range failed.ScriptArgs {
		if resolve(arg) != resolve(worked.ScriptArgs[i]) {
			return ""
		}
		if filepath.IsAbs(arg) != filepath.IsAbs(worked.ScriptArgs[i]) {
			respelt = "spelt the path " + in.Skill.short(arg, maxSubject) + " another way"
		}
	}
	return respelt
}

// droppedFlag finds a documented flag that the agent only had to leave out.
func (in *inquiry) droppedFlag(f failure, next *call) string {
	failed := f.call.top.ScriptArgs
	_, prescribed := in.formsOf(f.call.top.script).exactMatch(failed, "")
	isNew := func(arg string) bool { return !slices.Contains(failed, arg) }
	if !prescribed || slices.ContainsFunc(next.top.ScriptArgs, isNew) {
		return ""
	}
	if slices.ContainsFunc(in.successes[in.taskOf(f.call)], func(c *call) bool {
		return slices.Equal(formOf(c.top.ScriptArgs).flags, formOf(failed).flags)
	}) {
		return ""
	}
	for _, flag := range formOf(failed).flags {
		if !slices.Contains(formOf(next.top.ScriptArgs).flags, flag) {
			return "left out the documented " + flag
		}
	}
	return ""
}
