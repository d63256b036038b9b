package rules

import (
	"fmt"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill/usage"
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
		return in.plainExit(f)
	}
	if variable := in.unsetKeyOf(f); variable != "" {
		return MissingVariable(variable, in.obstructed(f))
	}

	found := newFinding(finding.ScriptFailed, c.script, f.at)
	found.Message = fmt.Sprintf("%s crashed: %s", describe(c), in.Skill.short(crashMessage(c.crashed), maxQuote))
	found.Fix = in.fixForCrash(f)
	excuse, repair := in.blame(f)
	switch {
	case excuse != "":
		found.Message += "; " + excuse
		found.Fix = "No change is needed, unless the script should explain such a call."
	case repair != "":
		found.Severity = contract.SeverityError
		found.Message += "; it worked only after the agent " + repair
		found.Fix = "Make the script work without that, or have SKILL.md ask for it."
		if pin := in.pinBetween(c); pin != "" {
			found.Fix = pin
		}
	default:
		found.Severity = contract.SeverityError
	}
	found.Cause = causeOfCrash(f)
	if static, ok := in.foreseen(f); ok {
		found.Cause = finding.CauseOf(static)
		found.Fix = static.Fix
	}
	return found
}

// plainExit is a warning, unless the script only worked once the agent had made a variable of a placeholder.
func (in *inquiry) plainExit(f failure) contract.Finding {
	found := in.stepFailed(f)
	if next := in.nextSuccess(f.call); next != nil {
		if name := in.repairBetween(f.call, next).variable; usage.IsPlaceholder(name) {
			found = newFinding(finding.MissingEnv, name, in.Skill.placeOfWord(f.call.script, name))
			found.Severity = contract.SeverityError
			found.Message = fmt.Sprintf("%s worked only after the agent set %s, which no host sets", f.call.script, name)
			found.Fix = usage.PlaceholderFix(name, f.call.script)
		}
	}
	return found
}

func describe(c *call) string {
	if c.block.File != "" {
		return fmt.Sprintf("the example at %s:%d", c.block.File, c.block.Line)
	}
	return c.script
}

func causeOfCrash(f failure) string {
	return fmt.Sprintf("%s:%s:%d", finding.ScriptFailed.Name, f.at.File, f.at.Line)
}

// foreseen returns the finding that reading has already made of the fault behind a crash.
func (in *inquiry) foreseen(f failure) (contract.Finding, bool) {
	for _, static := range in.Skill.Static {
		breaksFile := static.Kind == finding.SyntaxError.Name || static.Kind == finding.CRLFScript.Name
		isVariable := static.Kind == finding.UndocumentedEnv.Name && f.reason == lang.NoVariable
		if breaksFile && static.File == f.at.File || isVariable && static.Subject == f.subject {
			return static, true
		}
	}
	return contract.Finding{}, false
}
