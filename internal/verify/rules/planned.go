package rules

import (
	"fmt"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/verify/smoke"
)

// A planned step comes from the documents, so no agent is to blame for it. But it ran without the user's files,
// keys and network, and with made-up values. Its failures go to the same rules once those are ruled out.

// linkPlan gives each step the part of the plan that it ran.
func (in *inquiry) linkPlan() {
	if in.Plan == nil {
		return
	}
	planned := map[string]*smoke.Step{}
	for i := range in.Plan.Steps {
		planned[in.Plan.Steps[i].Observed] = &in.Plan.Steps[i]
	}
	for _, st := range in.steps {
		st.planned = planned[st.ID]
		if st.planned != nil && st.planned.Purpose == smoke.Import {
			st.takeForExample()
		}
	}
}

// takeForExample makes the step's interpreter a call of the example whose imports it ran.
func (st *step) takeForExample() {
	for i := range st.Ran {
		p := &st.Ran[i]
		if p.Language == "" || !p.Hooked && p.Crash == nil {
			continue
		}
		at := st.planned.Place
		c := &call{Process: p, step: st, index: i, script: at.File, block: at, ending: endingOf(p), crashed: p}
		c.top = c
		st.within[i] = c
		st.calls = []*call{c}
		return
	}
}

// judgePlanned returns the finding for a failure of a documented command, unless it stopped for some want.
func (in *inquiry) judgePlanned(f failure) (contract.Finding, bool) {
	st := f.step
	if st.stop = in.wantBehind(f); st.stop.reason != "" {
		return contract.Finding{}, false
	}
	found, ok := in.judge(f)
	if !ok {
		return found, false
	}
	if in.lacksDocumentedPackage(f, found) {
		found = uninstalled(f)
		st.stop = stop{contract.ReachedSkipped, found.Message}
		return in.atDocument(found, f), st.planned.Purpose == smoke.Try
	}
	if !isError(found) && found.Kind != finding.CwdAssumed.Name && !found.Machine {
		// The other warnings leave it to the reader whether an agent was at fault.
		st.stop = stop{in.got(f), in.lastWords(f)}
		return in.failedSetUp(f)
	}
	return in.atDocument(found, f), true
}

// lacksDocumentedPackage reports whether a failure is for want of a package that a reader would know to install.
func (in *inquiry) lacksDocumentedPackage(f failure, found contract.Finding) bool {
	if f.reason != lang.NoModule || f.call == nil || found.Kind == finding.CwdAssumed.Name {
		return false
	}
	isInExample := f.at == f.call.block && !in.Skill.origin(f.language(), f.at.File, f.subject, "").Local
	return !isError(found) || isInExample
}

// uninstalled is the finding for a module that the documents may well provide for, in a way that was not followed.
func uninstalled(f failure) contract.Finding {
	found := newFinding(finding.MissingModule, f.subject, f.at)
	found.Machine = true
	found.Message = fmt.Sprintf("%s needs %s, which could not be installed from what the documents say",
		f.call.script, f.subject)
	found.Fix = "If the documents do not give its install command, add that. " +
		"Otherwise see install_deps.log in the job, with --keep."
	return found
}

// atDocument moves a finding to the documented command that met it. Its message keeps the place in the code.
func (in *inquiry) atDocument(found contract.Finding, f failure) contract.Finding {
	at := f.step.planned.Place
	found.Cause = finding.CauseOf(found)
	if static, ok := in.reasonFor(found, at); ok {
		found = static
		found.Cause = finding.CauseOf(static)
	}
	if found.Line > 0 && found.File != at.File {
		found.Message += fmt.Sprintf(" (%s:%d)", found.File, found.Line)
	}
	found.File = at.File
	found.Line = at.Line
	return found
}

// reasonFor returns the error that reading found behind a failed script. It has the more exact kind, and the fix.
func (in *inquiry) reasonFor(found contract.Finding, at skill.Place) (contract.Finding, bool) {
	if found.Kind != finding.ScriptFailed.Name {
		return found, false
	}
	hasSameCause := func(static contract.Finding) bool { return isError(static) && finding.CauseOf(static) == found.Cause }
	// Another document may have the same fault, so the one on this line comes first.
	for _, static := range in.Skill.Static {
		isExample := isError(static) && static.Kind == finding.BrokenImport.Name
		if static.File == at.File && static.Line == at.Line && (isExample || hasSameCause(static)) {
			return static, true
		}
	}
	if i := slices.IndexFunc(in.Skill.Static, hasSameCause); i >= 0 {
		return in.Skill.Static[i], true
	}
	return found, false
}

// failedSetUp returns the warning for a step of the set-up that failed for no want that is known.
func (in *inquiry) failedSetUp(f failure) (contract.Finding, bool) {
	planned := f.step.planned
	if planned.Purpose != smoke.SetUp {
		return contract.Finding{}, false
	}
	f.step.failedSetUp = true
	found := newFinding(finding.StepFailed, planned.Command, planned.Place)
	found.Message = fmt.Sprintf("`%s` exited with %d: %s", in.command(f), f.step.ExitCode, in.lastWords(f))
	found.Fix = "Correct this step of the set-up, or say what it needs."
	return found, true
}

// plannedDoubt returns why trying the documented commands shows too little for a pass, or "".
func (in *inquiry) plannedDoubt() string {
	for _, st := range in.steps {
		if st.failedSetUp {
			return fmt.Sprintf("the set-up failed at `%s`", in.Skill.short(st.planned.Command, maxSubject))
		}
	}
	return ""
}

// sealedOut reports whether a documented command tried to install packages of a language, which the seal prevents.
func (in *inquiry) sealedOut(l *lang.Language) bool {
	return slices.ContainsFunc(in.steps, func(st *step) bool {
		for i := range st.Ran {
			_, install, ok := installOf(&st.Ran[i])
			if ok && st.planned != nil && install.Language == l && endingOf(&st.Ran[i]) != succeeded {
				return true
			}
		}
		return false
	})
}

// isMadeUp reports whether the documents do not have an argument: it stands for a placeholder, or the shell made it.
func (st *step) isMadeUp(arg string) bool {
	isFilled := slices.ContainsFunc(st.planned.Filled, func(value string) bool {
		return value != "" && (arg == value || hasWord(arg, value))
	})
	return isFilled || !strings.Contains(st.planned.Command, arg)
}

// staticErrorAt returns the error that reading found in the command at a place, if any.
func (s *Skill) staticErrorAt(at skill.Place) (contract.Finding, bool) {
	last := at.Line
	for strings.HasSuffix(s.Line(skill.Place{File: at.File, Line: last}), `\`) {
		last++
	}
	for _, f := range s.Static {
		if isError(f) && f.File == at.File && at.Line <= f.Line && f.Line <= last {
			return f, true
		}
	}
	return contract.Finding{}, false
}
