package recording

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/verify/evidence"
)

// compareSteps reports the steps that worked and now do not. One that does not
// run the skill may only miss a repair that was left out before it; it is excused.
func (p *player) compareSteps() (excused bool) {
	var unsaved []string
	for i, step := range p.Steps {
		now := p.results[i]
		if unsaved = append(unsaved, step.Before.Unsaved...); now == nil {
			continue
		}
		fails := (step.ExitCode == 0 || step.HandOff) && now.ExitCode != step.ExitCode && now.ExitCode != 0
		// A step that ended with an error of the skill's own making worked too, as a linter's does.
		crashes := step.Skill && !step.Crashed && !evidence.Ended(step.ExitCode) && p.baseline.Crashed(*now)
		falters := step.ExitCode == 0 && !step.Crashed && step.ShowsFailure != nil && !*step.ShowsFailure && evidence.ShowsFailure(*now)
		if !fails && !crashes && !falters {
			continue
		}
		if i >= p.firstRepair && !step.Skill && !p.baseline.Involves(*now) {
			excused = true
			continue
		}
		command := evidence.Short(*now, p.stage.Env.Dir)
		f := contract.Finding{
			Kind: contract.KindReplayDiverged, Severity: contract.SeverityError, Subject: command,
			Message: fmt.Sprintf("`%s` worked in the recording and now exits with %d", command, now.ExitCode),
			Fix:     "Correct the skill; or, if it is meant to work another way now, verify it again with --record.",
		}
		if !fails && crashes {
			f.Message = fmt.Sprintf("`%s` worked in the recording and now crashes", command)
		} else if !fails {
			f.Message = fmt.Sprintf("`%s` worked in the recording and now reports a failure", command)
		}
		if words := evidence.LastWords(*now, p.stage.Env.Dir); words != "" {
			f.Message += ": " + words
		}
		if at := slices.IndexFunc(unsaved, func(name string) bool { return strings.Contains(now.Command+now.Output(), path.Base(name)) }); at >= 0 {
			f.Machine, f.Message = true, fmt.Sprintf("`%s` needs %s, which the recording could not hold", command, unsaved[at])
			f.Fix = "Give such an input in the case's files, and verify it again with --record."
		}
		p.findings = append(p.findings, f)
	}
	return excused
}

func (p *player) diverged() bool {
	return slices.ContainsFunc(p.findings, func(f contract.Finding) bool { return f.Kind == contract.KindReplayDiverged })
}

// compareVariables puts a divergence down to this machine if it lacks a variable that the recorded run had.
func (p *player) compareVariables() {
	for _, name := range p.stage.Env.Unset() {
		if slices.Contains(p.Env, name) {
			p.findings = append(p.findings, evidence.MissingVariable(name, p.diverged()))
		}
	}
}
