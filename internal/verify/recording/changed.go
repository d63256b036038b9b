package recording

import (
	"context"
	"fmt"
	"slices"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/verify/rules"
)

const (
	// A difference counts once it has outlasted minAgain further replays. Noise with few values, such as the order
	// of a set, needs more, so a quick skill gets up to maxAgain within againTime.
	minAgain  = 2
	maxAgain  = 8
	againTime = 20 * time.Second

	maxChanges = 20
)

// findChanges returns how today's results differ from the recorded ones, noise aside.
func (p *player) findChanges(ctx context.Context, now Results) ([]Change, error) {
	before := p.recorded.results()
	changes := now.Compare(before)
	if p.recorded.Verdict != contract.VerdictPass { // a fix is meant to change its results
		return slices.DeleteFunc(changes, func(c Change) bool {
			return p.recorded.Verdict != contract.VerdictInconclusive || mayBeNoise(c) || now.Steps[c.Step].ExitCode == 0
		}), nil
	}
	var others []Results
	began := time.Now()
	for n := 0; p.stage.Again != nil && slices.ContainsFunc(changes, mayBeNoise); n++ {
		mayCost := len(p.stage.Env.Pass) > 0 // a key is likely one for a paid service
		if n == maxAgain || n >= minAgain && (mayCost || time.Since(began) > againTime) {
			break
		}
		if p.stage.Status != nil {
			p.stage.Status("a result differs; replaying again, to tell noise from change")
		}
		other, err := p.stage.Again(ctx, n)
		if err != nil {
			return nil, err
		}
		others = append(others, other)
		changes = now.Compare(before, others...)
	}
	return changes, nil
}

func mayBeNoise(c Change) bool { return c.Part != Exit || c.Step < 0 }

// subjectOf returns the file or the command that a change is about, and how a sentence names the change's part.
func (p *player) subjectOf(c Change) (subject, name string) {
	if c.Step < 0 {
		return c.Part, c.Part
	}
	command := rules.Short(*p.results[c.Step], p.skill.JobDir)
	return command, fmt.Sprintf("the %s of `%s`", c.Part, command)
}

func (p *player) reportChanges(changes []Change) {
	// A step that ends otherwise explains whatever else differs.
	if at := slices.IndexFunc(changes, func(c Change) bool { return !mayBeNoise(c) }); at >= 0 {
		changes = changes[at : at+1]
	}
	isUnchanged := len(changes) > 0 && p.isAsRecorded() && !p.packagesChanged()
	for i, c := range changes[:min(len(changes), maxChanges)] {
		subject, name := p.subjectOf(c)
		f := contract.Finding{
			Kind:     contract.KindOutputChanged,
			Severity: contract.SeverityError,
			Subject:  subject,
			Message:  name + " " + c.Summary,
			Diff:     c.Diff,
			Fix:      finding.OutputChanged.Fix,
		}
		if !mayBeNoise(c) {
			f.Kind = contract.KindReplayDiverged
		}
		if i == maxChanges-1 {
			f.Message += excerpt.AndMore(len(changes) - maxChanges)
		}
		if doubt := p.doubtOf(c, isUnchanged); doubt != "" {
			f.Severity = contract.SeverityWarning
			f.Message += "; " + doubt
		}
		p.report(f)
	}
}

// doubtOf says why a change may not be the skill's doing, or returns "".
func (p *player) doubtOf(c Change, isUnchanged bool) string {
	last := c.Step
	for i, step := range p.recorded.Steps {
		if c.Step < 0 && step.Skill {
			last = i
		}
	}
	switch {
	case isUnchanged:
		return "neither the skill nor its packages have changed"
	case p.firstRepair <= last:
		return "it may need something of the agent's that was not replayed"
	case c.Step >= 0 && c.Part == Stderr && c.OnlyAdds:
		return "that may only be a new message"
	}
	return ""
}

// isAsRecorded reports whether the skill, with what it uses of its plugin, is known to be the recorded one.
func (p *player) isAsRecorded() bool { return p.recorded.MadeWith.Files == p.stage.ShippedDigest }

// packagesChanged passes over a package that only one run has: the agent may have installed it for itself.
func (p *player) packagesChanged() bool {
	for name, version := range packagesOf(p.stage.Env, p.skill) {
		if was, known := p.recorded.MadeWith.Packages[name]; known && was != version {
			return true
		}
	}
	return false
}
