package recording

import (
	"cmp"
	"fmt"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/verify/evidence"
	"skill-publish-verify/internal/verify/observe"
)

// outcome returns the recorded outcome, unless the step that the agent failed on succeeded in the replay.
// It adds a note if the skill has changed in a way that the recorded commands cannot test.
func (p *player) outcome() contract.Outcome {
	if p.recorded.done() {
		return contract.OutcomeDone
	}
	retried := p.replayOfLastFailure()
	if retried != nil && p.succeeded(*retried) {
		return contract.OutcomeDone
	}
	// A wrong command is fixed in SKILL.md. If no step failed, the result was wrong, and any file may fix that.
	mayBeFixed := p.skillMDChanged() || retried == nil && p.skillChanged()
	if mayBeFixed && !p.diverged() {
		message := fmt.Sprintf("the recorded outcome was %q, and the old commands cannot show "+
			"whether the skill's changes mend that; verify it again with --record", p.recorded.Outcome)
		f := note(contract.KindRecordingStale, "outcome", message)
		f.Machine = true
		p.report(f)
	}
	return p.recorded.Outcome
}

// replayOfLastFailure returns the replay's result for the last step that failed
// in the recording, preferring a step that ran the skill. It is nil if there is none.
func (p *player) replayOfLastFailure() *observe.Step {
	var last, lastOfSkill *observe.Step
	for i, step := range p.recorded.Steps {
		if p.results[i] == nil || !step.failed() {
			continue
		}
		last = p.results[i]
		if step.Skill {
			lastOfSkill = last
		}
	}
	return cmp.Or(lastOfSkill, last)
}

func (p *player) succeeded(result observe.Step) bool {
	return result.ExitCode == 0 && !p.baseline.Crashed(result) && !evidence.ShowsFailure(result)
}

// skillChanged reports whether any published file is known to differ from the recorded skill's.
func (p *player) skillChanged() bool {
	return p.recorded.Skill != "" && p.recorded.Skill != p.baseline.Digest()
}
