package rules

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/proc"
)

// blame says why a failure of the skill's code is the agent's doing; or, if it is the skill's
// fault, what the agent did to get past it. Both are "" if it is the skill's and was never mended.
func (in *inquiry) blame(f failure) (excuse, repair string) {
	if f.step.planned != nil {
		return "", ""
	}
	if excuse := in.misuse(f); excuse != "" {
		return excuse, ""
	}
	if !in.recovered(f) {
		return "", ""
	}
	next := in.nextSuccess(f.call)
	if repair := cmp.Or(in.repairBetween(f.call, next).what, in.avoidance(f, next)); repair != "" {
		return "", repair
	}
	if f.call.imported { // the next import may have used another part of the module
		return "", ""
	}
	return "the agent then ran it well, with no repair", ""
}

// misuse says how a failing call departs from what the skill offers, or returns "".
func (in *inquiry) misuse(f failure) string {
	c := f.call
	switch {
	case in.isDocumentedIndirectly(c.top):
	case c.imported:
		if !in.isFaultOfModule(f) {
			return "the agent called it from code of its own"
		}
	case c.block.File != "":
		if !in.isFaultOfExample(f) {
			return "the agent ran it with values of its own"
		}
	case c.top.block.File != "":
	case !in.formsOf(c.top.script).resembles(c.top.ScriptArgs):
		return "no documented command resembles that call"
	case !in.isLaunchedAsDocumented(c.top):
		return "no document says to start it that way"
	}
	switch {
	case f.reason == lang.NoFile && in.isUsersFile(f):
		return "that file is for the user to bring"
	case f.reason == lang.Exists && (in.workedBefore(c) != nil || in.isJobsOwn(f)):
		return "that path was there before the call"
	case f.reason == lang.NoFile && in.followsFailure(f):
		return "an earlier script had failed, and may not have made that file"
	case in.departsFromSuccess(c):
		return "it had worked when the agent started it another way"
	case in.choseBadInput(f):
		return "it had worked before, and this input was the agent's own"
	}
	return ""
}

// isFaultOfModule reports whether a published module fails whatever code calls it.
func (in *inquiry) isFaultOfModule(f failure) bool {
	script := f.call.script
	if f.call.Crash == nil || skill.IsSample(script) || in.Skill.Script(script) == nil {
		return false
	}
	if f.reason == lang.NoName || f.reason == lang.BadSyntax {
		return true
	}
	whileLoading := slices.ContainsFunc(f.call.Crash.Frames, func(frame lang.Frame) bool {
		return frame.TopLevel && in.Skill.Published(frame.File) != ""
	})
	// Importing a script runs it, with none of its arguments.
	forms := in.formsOf(script)
	return whileLoading && f.reason != lang.NoModule && (len(forms.forms) == 0 || forms.resembles(nil))
}

// followsFailure reports whether a call missed a file after another script failed, and nothing has worked since.
func (in *inquiry) followsFailure(f failure) bool {
	at, _ := slices.BinarySearchFunc(in.calls, f.call.top, order)
	if at == 0 || in.Skill.Named(f.subject, f.dir()) != "" {
		return false
	}
	before := in.calls[at-1].top
	return before.ending.failed() && !in.worked(before) && in.taskOf(before) != in.taskOf(f.call.top)
}

// departsFromSuccess reports whether a call had worked, and then failed in another directory or without a variable.
func (in *inquiry) departsFromSuccess(c *call) bool {
	before := in.workedBefore(c)
	if before == nil || !slices.Equal(formOf(before.ScriptArgs).flags, formOf(c.ScriptArgs).flags) {
		return false
	}
	lacksVariable := slices.ContainsFunc(before.Vars, func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return in.Skill.asksForVariable(name) && proc.Getenv(c.Vars, name) == ""
	})
	return lacksVariable || before.Dir != c.Dir && missesItsFolder(c.Crash)
}

// workedBefore returns the last earlier call of the same script and subcommand that worked, or nil.
func (in *inquiry) workedBefore(c *call) *call {
	successes := in.successes[in.taskOf(c)]
	if at, _ := slices.BinarySearchFunc(successes, c, order); at > 0 {
		return successes[at-1]
	}
	return nil
}

// isJobsOwn reports whether a failure is about the output folder that the runner makes.
func (in *inquiry) isJobsOwn(f failure) bool {
	return in.Skill.path(f.subject, f.dir()) == filepath.Join(in.Skill.JobDir, jobenv.OutDir)
}

// choseBadInput reports whether a library rejected a value that only the agent vouches for,
// in a call that had worked with another.
func (in *inquiry) choseBadInput(f failure) bool {
	c := f.call
	before := in.workedBefore(c)
	if before == nil || f.reason != "" || !diedInLibrary(c.Crash) {
		return false
	}
	given, worked := formOf(c.ScriptArgs), formOf(before.ScriptArgs)
	others := slices.DeleteFunc(given.values, func(value string) bool { return slices.Contains(worked.values, value) })
	isVouchedFor := func(value string) bool {
		return in.formsOf(c.script).hasArg(value) || slices.Contains(in.Job.Inputs, path.Base(value))
	}
	return slices.Equal(given.flags, worked.flags) && len(others) > 0 && !slices.ContainsFunc(others, isVouchedFor)
}

func diedInLibrary(crash *lang.Crash) bool {
	return crash != nil && len(crash.Frames) > 0 && crash.Frames[len(crash.Frames)-1].Library
}

// isFaultOfExample reports whether the code of a block fails whatever values a user puts in it.
func (in *inquiry) isFaultOfExample(f failure) bool {
	c := f.call
	if f.at.File != c.block.File {
		return f.reason != lang.NoFile
	}
	if f.reason == lang.NoName {
		// An example often goes on from the one before, and uses its names.
		return c.Crash != nil && !strings.Contains(c.Crash.Message, "not defined")
	}
	if c.verbatim && f.reason == "" && c.Crash != nil && !diedInLibrary(c.Crash) {
		// Wrong types are in the code, but a value that is absent may come from the user's data.
		message := c.Crash.Message
		isAboutTypes := strings.HasPrefix(message, "TypeError") || strings.HasPrefix(message, "AttributeError")
		return isAboutTypes && !slices.ContainsFunc(absentValues, func(word string) bool { return hasWord(message, word) })
	}
	return f.reason == lang.NoModule
}

// absentValues are how interpreters name a value that is not there.
var absentValues = []string{"NoneType", "None", "undefined", "null"}

// isUsersFile reports whether the file that a call missed is one that the agent
// named, or that the documents speak of and the skill does not hold.
func (in *inquiry) isUsersFile(f failure) bool {
	return in.isArgument(f) || in.Skill.Named(f.subject, f.dir()) == "" && in.Skill.Mentions(path.Base(f.subject))
}

// isArgument reports whether a call was given the file that it missed, or a folder above that.
func (in *inquiry) isArgument(f failure) bool {
	base := path.Base(f.subject)
	for _, arg := range f.call.top.ScriptArgs {
		_, value, _ := strings.Cut(arg, "=")
		for _, word := range []string{arg, value} {
			if word != "" && (path.Base(word) == base || strings.Contains(f.subject, strings.TrimSuffix(word, "/")+"/")) {
				return true
			}
		}
	}
	return false
}
