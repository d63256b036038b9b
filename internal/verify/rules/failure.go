package rules

import (
	"cmp"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/verify/observe"
)

// failure is something that was seen to fail: a call of the skill's code, or else a step of the agent's own.
type failure struct {
	step *step
	// call is nil for the agent's own step.
	call *call
	// process is the one whose end says most. It is nil if only the step's status is known.
	process *observe.Process
	// at is the published line that failed. It is zero if the code there is not the skill's.
	at skill.Place
	lack
}

// lack is what a failure came of. Its reason is "" if that is not known.
type lack struct {
	reason  lang.CrashReason
	subject string
}

// failures gives each failure one finding.
func failures(in *inquiry) (findings []contract.Finding) {
	for _, st := range in.steps {
		findings = append(findings, in.findingsOf(st)...)
	}
	return findings
}

func (in *inquiry) findingsOf(st *step) []contract.Finding {
	if st.judged {
		return st.findings
	}
	st.judged = true
	judge := in.judge
	if st.planned != nil {
		judge = in.judgePlanned
	}
	for _, f := range in.failuresIn(st) {
		if f.reason == "" {
			f.lack = in.explain(&f)
		}
		if found, ok := judge(f); ok {
			st.findings = append(st.findings, found)
		}
	}
	return st.findings
}

func (in *inquiry) failuresIn(st *step) []failure {
	if st.handOff {
		return nil
	}
	var all []failure
	for _, c := range st.calls {
		// A script may well count on the status of another that it runs, but not on a crash.
		counts := c.ending > exited || c.ending != unseen && c == c.top && !in.worked(c)
		if counts && !in.passesOnFailure(c) {
			all = append(all, in.failureOf(c))
		}
	}
	all = append(all, in.commandsNotFound(st)...)
	statusIsTheSkills := slices.ContainsFunc(st.calls, func(c *call) bool {
		return c.ending.failed() && c.ExitCode == st.ExitCode
	})
	if len(all) > 0 || statusIsTheSkills {
		return all
	}
	if f, failed := in.agentsFailure(st); failed {
		return []failure{f}
	}
	return nil
}

// passesOnFailure reports whether a call failed only because another script of the skill below it broke down.
func (in *inquiry) passesOnFailure(c *call) bool {
	if c.Crash != nil && c.Crash.Reason != lang.ChildFailed {
		return false
	}
	return slices.ContainsFunc(c.step.calls, func(inner *call) bool {
		return inner.index > c.index && inner.top == c.top && inner.ending > exited
	})
}

func (in *inquiry) failureOf(c *call) failure {
	f := failure{step: c.step, call: c, process: c.crashed, at: in.Skill.CrashPlace(c.crashed.Crash)}
	if c.ending == exited || c.Crash != nil && c.Crash.Reason == lang.ChildFailed {
		// The script passed on the failure of a program that it ran, which may say more.
		for p := range c.below() {
			if p.Crash != nil && p.Crash.Reason != "" && p.ExitCode == c.ExitCode {
				f.process = p
			}
		}
	}
	switch {
	case f.at.File != "", in.Skill.crashedInAgentsCode(c):
	case c.block.File != "":
		f.at = c.block
	default:
		f.at = skill.Place{File: c.script}
	}
	return f
}

// crashedInAgentsCode reports whether a call died in a file that the agent gave it to run.
func (s *Skill) crashedInAgentsCode(c *call) bool {
	if c.imported {
		return s.CrashPlace(c.Crash).File == ""
	}
	frame, ok := innermost(c.Crash)
	return ok && frame.File != "" && frame.File != c.Script && s.Published(frame.File) == ""
}

// commandsNotFound returns the commands that a shell script did not find, where it carried on to end well.
func (in *inquiry) commandsNotFound(st *step) (all []failure) {
	for i := range st.Ran {
		p := &st.Ran[i]
		c := st.within[i]
		if p.Fork && c != nil && !c.ending.failed() && p.Crash != nil && p.Crash.Reason == lang.NoProgram {
			at := cmp.Or(in.Skill.CrashPlace(p.Crash), skill.Place{File: c.script})
			all = append(all, failure{step: st, call: c, process: p, at: at})
		}
	}
	if all != nil {
		return all
	}
	// Some shells start no process for such a command. Then the script must have the call, and the job must lack it.
	for _, c := range st.calls {
		source := in.Skill.Sources.Of(c.script)
		if c.ending.failed() || source == nil || !hasShellError(st.Output(), c.script) {
			continue
		}
		for _, run := range source.Programs.Calls {
			if name := run.Program(); name != "" && saysNotFound(st.Output(), name) && !in.Job.hasProgram(name) {
				f := failure{step: st, call: c, process: c.Process, lack: lack{lang.NoProgram, name}}
				f.at = skill.Place{File: c.script, Line: run.Line}
				all = append(all, f)
			}
		}
	}
	return all
}

// agentsFailure returns the failure of a step in which no call of the skill failed.
// Behind a pipe, only that of an install or of the skill's code is worth telling.
func (in *inquiry) agentsFailure(st *step) (failure, bool) {
	f := failure{step: st}
	hidden := false
	for i := range st.Ran {
		p := &st.Ran[i]
		if !endingOf(p).failed() || st.within[i] != nil {
			continue
		}
		// A shell only passes on the status of what it ran.
		isBelow := f.process != nil && f.process.Crash == nil && p.Parent >= 0 && &st.Ran[p.Parent] == f.process
		if f.process == nil || p.Crash != nil || isBelow && p.Language != "" {
			f.process = p
			f.at = in.Skill.CrashPlace(p.Crash)
		}
		_, _, installs := installOf(p)
		hidden = hidden || installs || f.at.File != "" || in.Skill.Named(p.Script, "") != ""
	}
	wasStopped := endingOf(&observe.Process{ExitCode: st.ExitCode}) == unseen
	return f, !wasStopped && (st.ExitCode != 0 || hidden)
}

// judge returns the one finding for a failure, if it needs any.
func (in *inquiry) judge(f failure) (contract.Finding, bool) {
	var found contract.Finding
	switch f.reason {
	case lang.NoModule:
		found = in.missingModule(f)
	case lang.NoProgram:
		found = in.missingProgram(f)
	case lang.NoFile:
		found = in.missingFile(f)
	case lang.NoVariable:
		found = in.missingVariable(f)
	case lang.NoNetwork, lang.NoSpace:
		found = in.unreachable(f)
	case lang.NoInput:
		found = in.waitedForInput(f)
	case lang.WriteRefused:
		found = in.blockedWrite(f)
	}
	if found.Kind == "" && f.call == nil {
		found = in.refusedInstall(f)
	}
	if found.Kind == "" {
		found = in.scriptFailed(f)
	}
	if isError(found) && in.isRuledOut(f.language()) {
		// On a system or a version that the skill rules out, anything may go wrong.
		found.Severity = contract.SeverityWarning
		found.Machine = true
	}
	// A script that carried on after looking for a program has not failed.
	carriedOn := f.call != nil && !f.call.ending.failed() && in.refusalOf(f.call) == ""
	return found, !carriedOn || found.Kind == finding.MissingProgram.Name
}

// language returns that of the failing process, or nil.
func (f failure) language() *lang.Language {
	if f.process == nil {
		return nil
	}
	return languages.All.Named(f.process.Language)
}

// command returns the failing step's command, as a subject.
func (in *inquiry) command(f failure) string {
	if f.step.planned != nil {
		return in.Skill.short(f.step.planned.Command, maxSubject)
	}
	return Short(*f.step.Step, in.Skill.JobDir)
}

// recovered reports whether the same script and subcommand, or else the same command, worked later.
func (in *inquiry) recovered(f failure) bool {
	if c := f.call; c != nil {
		return in.nextSuccess(c) != nil && (c == c.top || in.nextSuccess(c.top) != nil || in.worked(c.top))
	}
	return in.lastSuccess[in.Skill.commandKey(f.step.Argv)] > f.step.index
}

// obstructed reports whether a failure that this machine caused leaves the skill
// untested. A probe does not, nor a side step of a run that delivered.
func (in *inquiry) obstructed(f failure) bool {
	if in.stuck() || f.step.planned != nil && (f.call == nil || f.call.ending.failed()) {
		return true
	}
	if f.call != nil && !f.call.ending.failed() {
		return false
	}
	return !in.recovered(f) && !f.step.hasProbe() && (f.call != nil || !in.hasArtifacts())
}
