package recording

import (
	"fmt"

	"skill-publish-verify/contract"
)

// outcome returns the recorded outcome, unless the step that the agent failed on succeeded in the replay.
// It adds a note if the skill has changed in a way that the recorded commands cannot test.
func (p *player) outcome() contract.Outcome {
	if p.recorded.done() {
		return contract.OutcomeDone
	}
	failed, anyFailed := p.lastFailure()
	if anyFailed && p.succeeded(failed) {
		return contract.OutcomeDone
	}
	// A wrong command is fixed in SKILL.md. If no step failed, the result was wrong, and any file may fix that.
	mayBeFixed := p.skillMDChanged() || !anyFailed && p.skillChanged()
	if mayBeFixed && !p.diverged() {
		message := fmt.Sprintf("the recorded outcome was %q, and the old commands cannot show "+
			"whether the skill's changes mend that; verify it again with --record", p.recorded.Outcome)
		p.cannotTell("outcome", message)
	}
	return p.recorded.Outcome
}

// lastFailure returns the index of the last step that failed in the recording
// and was replayed, preferring a step that ran the skill.
func (p *player) lastFailure() (index int, found bool) {
	for i, step := range p.recorded.Steps {
		if p.results[i] != nil && step.failed() && (step.Skill || !found || !p.recorded.Steps[index].Skill) {
			index = i
			found = true
		}
	}
	return index, found
}

func (p *player) succeeded(i int) bool {
	return p.results[i].ExitCode == 0 && !p.showsFailure(p.recorded.Steps[i], *p.results[i])
}

// skillChanged reports whether any published file is known to differ from the recorded skill's.
func (p *player) skillChanged() bool {
	return p.recorded.Skill != "" && p.recorded.Skill != p.stage.SkillDigest
}
