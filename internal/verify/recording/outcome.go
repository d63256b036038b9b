package recording

import (
	"cmp"
	"fmt"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/verify/evidence"
)

// outcome keeps the agent's, unless the step that it failed on now succeeds. If the
// skill has changed in a way that the old commands cannot show, it notes that too.
func (p *player) outcome() contract.Outcome {
	if cmp.Or(p.Outcome, contract.OutcomeDone) == contract.OutcomeDone {
		return contract.OutcomeDone
	}
	last := -1 // the last to have failed, preferring one that ran the skill
	for i, step := range p.Steps {
		if p.results[i] != nil && step.failed() && (last < 0 || step.Skill || !p.Steps[last].Skill) {
			last = i
		}
	}
	if last >= 0 {
		if now := *p.results[last]; now.ExitCode == 0 && !p.baseline.Crashed(now) && !evidence.ShowsFailure(now) {
			return contract.OutcomeDone
		}
	}
	// A wrong result may be mended in any file, and a wrong command in the text.
	mayBeMended := digest(p.baseline.SkillMD) != p.SkillMD || last < 0 && p.Skill != "" && p.Skill != p.baseline.Digest()
	if mayBeMended && !p.diverged() {
		p.note(contract.KindRecordingStale, "outcome",
			fmt.Sprintf("the recorded outcome was %q, and the old commands cannot show whether the skill's changes mend that; verify it again with --record", p.Outcome))
		p.findings[len(p.findings)-1].Machine = true
	}
	return p.Outcome
}

func (s Step) failed() bool {
	return s.Crashed || s.ShowsFailure != nil && *s.ShowsFailure && s.ExitCode == 0 || s.ExitCode != 0 && !s.HandOff && !evidence.Ended(s.ExitCode)
}
