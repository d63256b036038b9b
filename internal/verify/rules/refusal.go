package rules

import (
	"fmt"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/shell"
)

// refusalOf returns the words with which a call refused its arguments, or "".
// Where no parser reported that, a script's own words must name a documented argument.
func (in *inquiry) refusalOf(c *call) string {
	if c.ending == refused {
		return c.Refusal
	}
	isPlanned := c.step.planned != nil
	if c.ending != exited && (c.ending != succeeded || !isPlanned) {
		return ""
	}
	for p := range c.below() {
		if !p.Fork && p.ExitCode == c.ExitCode && c.ending == exited {
			return "" // the words may be those of a program that it ran
		}
	}
	if isPlanned {
		return in.plannedRefusal(c)
	}
	forms := in.formsOf(c.script)
	for _, line := range refusalLine().FindAllString(c.step.Output(), maxLinesRead) {
		isUsage := strings.HasPrefix(strings.ToLower(strings.TrimLeft(line, " \t")), "usage:")
		for _, arg := range c.ScriptArgs {
			named := quotes(line, arg)
			if isUsage { // it names what the script takes, so a refused word is one that the script lacks
				named = (isFlag(arg) || arg == forms.subcommand(c.ScriptArgs)) && !hasWord(in.Skill.text(c.script), arg)
			}
			if named && forms.hasArg(arg) {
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
		found.Message = fmt.Sprintf("%s refused a call with no arguments: %s",
			describe(c), in.Skill.short(refusal, maxQuote))
	}
	found.Fix = "No change is needed: the documents do not give those arguments."

	at, prescribed := in.prescribes(c, refusal)
	if !prescribed {
		return found
	}
	found.Severity = contract.SeverityError
	found.File = at.File
	found.Line = at.Line
	found.Fix = "Correct this documented command, or have the script take its arguments."
	if static, ok := in.Skill.refusalForeseen(at, refusal); ok {
		found.Cause = finding.CauseOf(static)
		found.Fix = static.Fix
	}
	return found
}

// prescribes returns the documented command that a refused call followed, if the refusal is that command's fault.
func (in *inquiry) prescribes(c *call, refusal string) (skill.Place, bool) {
	if c.step.planned != nil {
		return c.step.planned.Place, true
	}
	at, matches := in.formsOf(c.top.script).exactMatch(c.top.ScriptArgs, refusal)
	next := in.nextSuccess(c)
	// With other flags the agent left the documents behind, which is a repair.
	workedAsDocumented := next != nil && slices.Equal(formOf(next.ScriptArgs).flags, formOf(c.ScriptArgs).flags) &&
		len(next.ScriptArgs) == len(c.ScriptArgs) && !in.quotesDocumentedValue(c, next, refusal) &&
		in.repairBetween(c, next) == repair{}
	return at, matches && !c.imported && !workedAsDocumented && !in.isBareMention(c, at)
}

// refusalForeseen returns what reading found wrong with the arguments of the command at a place.
func (s *Skill) refusalForeseen(at skill.Place, refusal string) (contract.Finding, bool) {
	for _, static := range s.Static {
		if static.Kind == finding.UnknownFlag.Name && static.File == at.File && hasWord(refusal, static.Subject) {
			return static, true
		}
	}
	return s.staticErrorAt(at)
}

// quotesDocumentedValue reports whether a refusal was of a documented word that the next call did without.
func (in *inquiry) quotesDocumentedValue(c, next *call, refusal string) bool {
	return slices.ContainsFunc(c.ScriptArgs, func(arg string) bool {
		return isKeyword(arg) && in.formsOf(c.script).hasArg(arg) && hasWord(refusal, arg) &&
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
