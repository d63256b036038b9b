package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/usage"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/verify/casefile"
)

// unmetNeeds reports what the skill says it needs and this machine lacks.
// That stands in the way of a verdict only if something then went wrong.
func unmetNeeds(in *inquiry) (findings []contract.Finding) {
	for _, need := range in.Unmet {
		switch need.Kind {
		case contract.NeedProgram:
			if !in.Job.hasProgram(need.Name) && in.stuck() && !in.anyScriptWorked() {
				findings = append(findings, absentProgram(need.Name, true))
			}
		case contract.NeedVariable:
			if in.stuck() && !in.anyScriptWorked() {
				findings = append(findings, MissingVariable(need.Name, true))
			}
		case contract.NeedOS, contract.NeedVersion:
			found := newFinding(finding.UnmetNeed, need.Name, skill.Place{})
			found.Message = need.Message
			found.Fix = "This is the machine's lack, not the skill's: verify it on one that meets the need."
			found.Machine = in.stuck() || slices.ContainsFunc(in.calls, func(c *call) bool {
				return c.ending.failed() && !in.worked(c) && in.nextSuccess(c) == nil
			})
			findings = append(findings, found)
		}
	}
	return findings
}

// isRuledOut reports whether the skill rules out this system, or the job's version of a language.
// A shell, or a program in no known language, may have run any other.
func (in *inquiry) isRuledOut(l *lang.Language) bool {
	return slices.ContainsFunc(in.Unmet, func(need contract.Unmet) bool {
		isVersion := need.Kind == contract.NeedVersion && (l == nil || l.Shell || need.Name == l.Name)
		return need.Kind == contract.NeedOS || isVersion
	})
}

// missingVariable explains a failure for want of a documented variable. It returns no finding for any other.
func (in *inquiry) missingVariable(f failure) contract.Finding {
	if !in.lacksVariable(f, f.subject) {
		return contract.Finding{}
	}
	return MissingVariable(f.subject, in.obstructed(f))
}

// lacksVariable reports whether the documents ask for a variable that a failing process did not have.
func (in *inquiry) lacksVariable(f failure, name string) bool {
	passed := slices.Contains(in.Job.Passed, name) && !slices.Contains(f.step.Unset, name)
	set := strings.Contains(f.step.Command, name+"=") && hasName(f.step.Command, name) ||
		f.process != nil && proc.Getenv(f.process.Vars, name) != ""
	return !passed && !set && !casefile.Reserved(name) && in.Skill.asksForVariable(name)
}

// asksForVariable reports false for a word that a host only replaces in the text, which no script gets as a variable.
func (s *Skill) asksForVariable(name string) bool {
	if usage.IsPlaceholder(name) {
		return strings.Contains(s.Documents(), name+"=")
	}
	return hasName(s.Documents(), name)
}

// unsetKeyOf returns a documented variable that a crashed script names and did not have,
// if the crash may follow from that.
func (in *inquiry) unsetKeyOf(f failure) string {
	crash := f.process.Crash
	if f.reason != "" || crash == nil {
		return ""
	}
	// The script gave up, a service or its library refused the call, or the script used the value that was not there.
	line := in.Skill.Line(f.at)
	mayBeForKey := isRaise(line) || diedInLibrary(crash) || wantsKey().MatchString(crash.Message) ||
		slices.ContainsFunc(append([]string{"401", "403"}, absentValues...), func(word string) bool {
			return hasWord(crash.Message, word)
		})
	for _, file := range slices.Sorted(maps.Keys(in.Skill.Sources.MaybeLoaded(f.call.script))) {
		for _, name := range variableName().FindAllString(in.Skill.text(file), -1) {
			isStated := slices.ContainsFunc(in.Unmet, func(need contract.Unmet) bool { return need.Name == name })
			isNamed := isRaise(line) && hasName(crash.Message+"\n"+line, name)
			if (mayBeForKey && (isStated || lang.IsSecretName(name)) || isNamed) && in.lacksVariable(f, name) {
				return name
			}
		}
	}
	return ""
}

// reads reports whether a call's script uses a variable.
func (in *inquiry) reads(c *call, name string) bool {
	return c != nil && hasWord(in.Skill.text(c.script), name)
}

// MissingVariable is the finding for a variable that the skill is known to need.
func MissingVariable(name string, obstructed bool) contract.Finding {
	found := newFinding(finding.MissingEnv, name, skill.Place{})
	found.Machine = obstructed
	found.Message = fmt.Sprintf("the skill needs the variable %s, which the job does not have", name)
	found.Fix = fmt.Sprintf(
		`This is the machine's lack, not the skill's: set it, and name it in the case: "env": [%q].`, name)
	return found
}

// unreachable explains a failure that the network, or a full disk, caused.
func (in *inquiry) unreachable(f failure) contract.Finding {
	words := f.subject
	if f.process != nil && f.process.Crash != nil && f.process.Crash.Reason == f.reason {
		words = f.process.Crash.Message
	}
	found := newFinding(finding.StepFailed, in.command(f), skill.Place{})
	found.Machine = in.obstructed(f)
	found.Message = fmt.Sprintf("`%s` could not run here: %s", found.Subject, in.Skill.short(words, maxQuote))
	found.Fix = "If the address is right, nothing in the skill needs to change; " +
		"verify it again on a machine that has what this one lacks."
	return found
}

func (in *inquiry) waitedForInput(f failure) contract.Finding {
	found := newFinding(finding.WaitsForInput, cmp.Or(f.at.File, in.command(f)), f.at)
	found.Message = fmt.Sprintf("`%s` asked for input, and an agent has no keyboard", in.command(f))
	found.Fix = "Take the answer from a flag, and show that flag in SKILL.md."
	return found
}

// blockedWrite explains a write that the sandbox refused. It returns no finding for any other.
func (in *inquiry) blockedWrite(f failure) contract.Finding {
	target := in.Skill.path(f.subject, f.dir())
	if !in.Job.Sandboxed || disk.Within(in.Skill.JobDir, target) {
		return contract.Finding{}
	}
	found := newFinding(finding.WriteBlocked, f.subject, f.at)
	found.Message = fmt.Sprintf("`%s` was refused a write to %s, outside the job", in.command(f), f.subject)
	found.Fix = "Write to a folder that the user chooses. If the skill has to write there, verify it with --sandbox off."
	return found
}
