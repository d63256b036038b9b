package recording

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/verify/observe"
	"skill-publish-verify/internal/verify/rules"
)

// compareSteps reports the steps that worked in the recording and not in the replay.
func (p *player) compareSteps() {
	var unsaved []string
	for i, step := range p.recorded.Steps {
		unsaved = append(unsaved, step.Before.Unsaved...)
		result := p.results[i]
		if result == nil {
			continue
		}
		symptom, regressed := p.regression(step, *result)
		if !regressed {
			continue
		}
		if p.stage.Update && p.recorded.Verdict == contract.VerdictPass && step.Skill && p.endedByChoice(*result) {
			continue // it is one of the changes to accept
		}
		// A command of the agent's own may only lack a repair that was left out, which is no fault of the skill.
		if i >= p.firstRepair && !step.Skill && !p.summarize(*result).RanSkill {
			p.agentStepBroke = true
			continue
		}
		p.report(p.divergedStep(*result, symptom, unsaved))
	}
}

// regression reports whether a step did worse than in the recording, and says how in the words of a finding.
func (p *player) regression(step Step, result observe.Step) (symptom string, regressed bool) {
	succeeded := step.ExitCode == 0 || step.HandOff
	// A script may exit with an error on purpose, as a linter does. If it crashes instead, that is worse.
	ranToEnd := step.Skill && !step.Crashed && !observe.Ended(step.ExitCode)
	showedNoFailure := step.ExitCode == 0 && !step.Crashed && step.ShowsFailure != nil && !*step.ShowsFailure
	switch {
	case succeeded && result.ExitCode != step.ExitCode && result.ExitCode != 0:
		return fmt.Sprintf("exits with %d", result.ExitCode), true
	case ranToEnd && p.summarize(result).Crashed:
		return "crashes", true
	case showedNoFailure && p.showsFailure(step, result):
		return "reports a failure", true
	}
	return "", false
}

// endedByChoice reports whether the skill's code ran, and then ended a step with a status of its own.
func (p *player) endedByChoice(result observe.Step) bool {
	summary := p.summarize(result)
	isForced := result.TimedOut() || result.Stopped()
	return summary.RanSkill && !summary.Crashed && !summary.Refused && !summary.NotOK && !isForced
}

func (p *player) summarize(result observe.Step) rules.Summary {
	return p.skill.Summarize([]observe.Step{result})[0]
}

// showsFailure reports whether the replay of a step failed in a way that its recording would have noted.
func (p *player) showsFailure(step Step, result observe.Step) bool {
	summary := p.summarize(result)
	if summary.Crashed || summary.NotOK {
		return true
	}
	if step.Seen {
		return summary.Failed
	}
	// The recording went by the step's words, and may have hidden the same status.
	return (summary.Failed || step.failed()) && rules.HasErrorLine(result)
}

// divergedStep returns the finding for a step that regressed. The skill is not
// blamed if the step mentions one of the files that the recording could not hold.
func (p *player) divergedStep(result observe.Step, symptom string, unsaved []string) contract.Finding {
	command := rules.Short(result, p.skill.JobDir)
	f := contract.Finding{Kind: contract.KindReplayDiverged, Severity: contract.SeverityError, Subject: command}
	for _, name := range unsaved {
		if strings.Contains(result.Command+result.Output(), path.Base(name)) {
			f.Machine = true
			f.Message = fmt.Sprintf("`%s` needs %s, which the recording could not hold", command, name)
			f.Fix = "Give such an input in the case's files, and verify it again with --record."
			return f
		}
	}
	f.Message = fmt.Sprintf("`%s` worked in the recording and now %s", command, symptom)
	if words := p.skill.LastWords(result); words != "" {
		f.Message += ": " + words
	}
	f.Fix = "Correct the skill; or, if it is meant to work another way now, verify it again with --record."
	return f
}

func (p *player) diverged() bool {
	return slices.ContainsFunc(p.findings, isDivergence)
}

func isDivergence(f contract.Finding) bool { return f.Kind == contract.KindReplayDiverged }

// compareVariables reports the variables that the recorded run had and this
// machine lacks. If the replay diverged or its results changed, they may be the reason.
func (p *player) compareVariables(changed bool) {
	for _, name := range p.stage.Env.Unset() {
		if slices.Contains(p.recorded.Env, name) {
			p.report(rules.MissingVariable(name, p.diverged() || changed))
		}
	}
}
