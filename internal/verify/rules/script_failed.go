package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/sys/shell"
)

// scriptFailed returns the finding for a failure that no more exact kind covers.
func (in *inquiry) scriptFailed(f failure) contract.Finding {
	c := f.call
	if c == nil || in.Skill.crashedInAgentsCode(c) {
		return in.stepFailed(f)
	}
	if refusal := in.refusalOf(c); refusal != "" {
		return in.refusedArguments(f, refusal)
	}
	if c.ending != crashed {
		return in.stepFailed(f)
	}
	if variable := in.unsetKeyOf(f); variable != "" {
		return MissingVariable(variable, in.obstructed(f))
	}

	found := newFinding(finding.ScriptFailed, c.script, f.at)
	found.Message = fmt.Sprintf("%s crashed: %s", describe(c), in.Skill.short(crashMessage(c.Process), maxQuote))
	found.Fix = "Correct the script, or have it explain what is wrong with its input."
	if c.block.File != "" {
		found.Fix = "Correct the example."
	}
	excuse, repair := in.blame(f)
	switch {
	case excuse != "":
		found.Message += "; " + excuse
		found.Fix = "No change is needed, unless the script should explain such a call."
	case repair != "":
		found.Severity = contract.SeverityError
		found.Message += "; it worked only after the agent " + repair
		found.Fix = "Make the script work without that, or have SKILL.md ask for it."
	default:
		found.Severity = contract.SeverityError
	}
	found.Cause = in.causeOfCrash(f)
	return found
}

func describe(c *call) string {
	if c.block.File != "" {
		return fmt.Sprintf("the example at %s:%d", c.block.File, c.block.Line)
	}
	return c.script
}

// blame says why a failure of the skill's code is the agent's doing; or, if it is the skill's
// fault, what the agent did to get past it. Both are "" if it is the skill's and was never mended.
func (in *inquiry) blame(f failure) (excuse, repair string) {
	c := f.call
	switch {
	case c.block.File != "" && !isFaultOfExample(f):
		return "the agent ran it with values of its own", ""
	case c.top.block.File == "" && !in.formsOf(c.top.script).resemble(c.top.ScriptArgs):
		return "no documented command resembles that call", ""
	case f.reason == lang.NoFile && in.isUsersFile(f):
		return "that file is for the user to bring", ""
	case !in.recovered(f):
		return "", ""
	}
	if repair = in.repairBetween(c, in.nextSuccess(c)); repair != "" {
		return "", repair
	}
	return "the agent then ran it well, with no repair", ""
}

// isFaultOfExample reports whether the code of a block fails whatever values a user puts in it.
// An undefined name is no such fault: examples often go on from the one before.
func isFaultOfExample(f failure) bool {
	if f.reason == lang.NoName {
		return f.at.File != f.call.block.File || !strings.Contains(f.call.Crash.Message, "not defined")
	}
	return f.reason == lang.NoModule || f.at.File != f.call.block.File && f.reason != lang.NoFile
}

// isUsersFile reports whether the file that a call missed is one that the agent
// named, or that the documents speak of and the skill does not hold.
func (in *inquiry) isUsersFile(f failure) bool {
	base := path.Base(f.subject)
	for _, arg := range f.call.top.ScriptArgs {
		_, value, _ := strings.Cut(arg, "=")
		for _, word := range []string{arg, value} {
			if word != "" && (path.Base(word) == base || strings.Contains(f.subject, strings.TrimSuffix(word, "/")+"/")) {
				return true
			}
		}
	}
	return in.Skill.Named(f.subject, f.dir()) == "" && in.Skill.Mentions(base)
}

// refusalOf returns the words with which a call refused its arguments, or "".
// Where no parser reported that, a script's own words must name a documented argument.
func (in *inquiry) refusalOf(c *call) string {
	if c.ending == refused {
		return c.Refusal
	}
	if c.ending != exited {
		return ""
	}
	forms := in.formsOf(c.script)
	for _, line := range refusalLine().FindAllString(c.step.Output(), maxLinesRead) {
		isUsage := strings.HasPrefix(strings.ToLower(strings.TrimLeft(line, " \t")), "usage:")
		for _, arg := range c.ScriptArgs {
			// A usage line names what the script takes, so there a refused word is one that the output lacks.
			named := hasWord(line, arg)
			if isUsage {
				named = (isFlag(arg) || arg == forms.subcommand(c.ScriptArgs)) && !hasWord(in.Skill.text(c.script), arg)
			}
			if named && forms.give(arg) {
				return strings.TrimSpace(line)
			}
		}
	}
	return ""
}

func (in *inquiry) refusedArguments(f failure, refusal string) contract.Finding {
	c := f.call
	found := newFinding(finding.ScriptFailed, c.script, f.at)
	found.Message = fmt.Sprintf("%s refused the arguments `%s`: %s",
		describe(c), in.Skill.short(shell.Join(c.ScriptArgs), maxSubject), in.Skill.short(refusal, maxQuote))
	if len(c.ScriptArgs) == 0 {
		found.Message = fmt.Sprintf("%s refused a call with no arguments: %s", describe(c), in.Skill.short(refusal, maxQuote))
	}
	found.Fix = "No change is needed: the documents do not give those arguments."

	at, prescribed := in.formsOf(c.top.script).prescribe(c.top.ScriptArgs, refusal)
	next := in.nextSuccess(c)
	// With other flags the agent left the documents behind, which is a repair.
	workedAsDocumented := next != nil && slices.Equal(formOf(next.ScriptArgs).flags, formOf(c.ScriptArgs).flags) &&
		len(next.ScriptArgs) == len(c.ScriptArgs) && !in.quotesDocumentedValue(c, next, refusal) &&
		in.repairBetween(c, next) == ""
	if !prescribed || workedAsDocumented || in.isBareMention(c, at) {
		return found
	}
	found.Severity = contract.SeverityError
	found.File = at.File
	found.Line = at.Line
	found.Fix = "Correct this documented command, or have the script take its arguments."
	for _, static := range in.Skill.Static {
		if static.Kind == finding.UnknownFlag.Name && static.File == at.File && hasWord(refusal, static.Subject) {
			found.Cause = finding.CauseOf(static)
		}
	}
	return found
}

// quotesDocumentedValue reports whether a refusal was of a documented word that the next call did without.
func (in *inquiry) quotesDocumentedValue(c, next *call, refusal string) bool {
	return slices.ContainsFunc(c.ScriptArgs, func(arg string) bool {
		return isKeyword(arg) && in.formsOf(c.script).give(arg) && hasWord(refusal, arg) &&
			!slices.Contains(next.ScriptArgs, arg)
	})
}

// isBareMention reports whether a documented command has no arguments only because it
// names the script, in a sentence or beside other commands that show its arguments.
func (in *inquiry) isBareMention(c *call, at skill.Place) bool {
	if len(c.top.ScriptArgs) > 0 {
		return false
	}
	hasOthers := slices.ContainsFunc(in.formsOf(c.top.script).forms, func(f form) bool { return len(f.words) > 0 })
	return hasOthers || strings.Contains(in.Skill.Line(at), "`")
}

// causeOfCrash returns the cause of a finding that reading has already made of the same fault, or a new one.
func (in *inquiry) causeOfCrash(f failure) string {
	for _, static := range in.Skill.Static {
		breaksFile := static.Kind == finding.SyntaxError.Name || static.Kind == finding.CRLFScript.Name
		isVariable := static.Kind == finding.UndocumentedEnv.Name && f.reason == lang.NoVariable
		if breaksFile && static.File == f.at.File || isVariable && static.Subject == f.subject {
			return finding.CauseOf(static)
		}
	}
	return fmt.Sprintf("%s:%s:%d", finding.ScriptFailed.Name, f.at.File, f.at.Line)
}

// stepFailed returns the warning for a plain exit, a timeout, or a failure of the agent's own.
func (in *inquiry) stepFailed(f failure) contract.Finding {
	command := in.command(f)
	found := newFinding(finding.StepFailed, command, f.at)
	found.Message = fmt.Sprintf("`%s` exited with %d", command, f.step.ExitCode)
	found.Fix = "If the skill's documents give or suggest this command, correct it there. " +
		"No change is needed if it was the agent's own probe."
	if f.step.ExitCode == proc.ExitTimeout {
		found.Message = fmt.Sprintf("`%s` timed out after %s", command, f.step.Timeout)
		found.Fix = "If it needs that long, say so in SKILL.md, and give a driven agent a higher --timeout. " +
			"Otherwise find out what it waits for."
		return found
	}
	if f.process != nil && f.process.ExitCode != f.step.ExitCode {
		found.Message = fmt.Sprintf("%s failed in `%s`", f.process.Name, command)
	}
	if c := f.call; c != nil && !in.Skill.crashedInAgentsCode(c) {
		if c.ExitCode != f.step.ExitCode {
			found.Message = fmt.Sprintf("%s exited with %d in `%s`", describe(c), c.ExitCode, command)
		}
		found.Fix = "This ran one of the skill's scripts. Correct the script, or say in SKILL.md what it needs, " +
			"unless the agent misused it."
		// A checker that finds what it looks for says so on stdout. Its last line is then no error message.
		if strings.TrimSpace(f.step.Stderr) == "" && f.step.Stdout != "" && !Complains(*f.step.Step) {
			found.Message += ", and printed only to stdout"
			found.Fix = "If that is how the script reports a result, say so in SKILL.md. " +
				"Otherwise see its output, in the observed steps."
			return found
		}
	}
	if f.step.Stderr != "" || f.call != nil || Complains(*f.step.Step) {
		found.Message = strings.TrimSuffix(found.Message+": "+in.Skill.LastWords(*f.step.Step), ": ")
	}
	return found
}
