package recording

import (
	"fmt"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/verify/observe"
)

// Update is a recording with today's results, which may be saved if the replay passes.
type Update struct {
	Recording *Recording `json:"recording"`
	// Changes says what is new in it, a sentence each.
	Changes []string `json:"changes"`
}

func (p *player) update(now Results, changes []Change) *Update {
	r := *p.recorded
	u := &Update{Recording: &r}
	switch {
	case r.FormatVersion < formatVersion:
		u.Changes = append(u.Changes, fmt.Sprintf("it now has format %d, which keeps the skill's results", formatVersion))
	case r.Verdict != contract.VerdictPass:
		u.Changes = append(u.Changes, fmt.Sprintf("its verdict is pass, and was %s", r.Verdict))
	}
	for _, c := range changes {
		_, name := p.subjectOf(c)
		u.Changes = append(u.Changes, name+" "+c.Summary)
	}
	// Results that differ only by noise stay, so that the file does not change for nothing.
	if len(u.Changes) > 0 && len(now.Steps) > 0 {
		p.replaceResults(&r, now)
	}
	r.FormatVersion = formatVersion
	r.Skill = p.stage.SkillDigest
	r.MadeWith = editionOf(p.stage.ShippedDigest, p.stage.Env, p.skill)
	r.Verdict = contract.VerdictPass
	r.Errors = nil
	if !r.done() {
		r.Outcome = contract.OutcomeDone
		r.Problem = ""
	}
	return u
}

func (p *player) replaceResults(r *Recording, now Results) {
	r.Steps = slices.Clone(r.Steps)
	for i, observed := range p.results {
		if observed != nil && now.Steps[i].Skill {
			r.Steps[i].keepResult(*observed, p.summarize(*observed), p.skill, p.clean)
			r.Time = timeOf([]observe.Step{*observed})
		}
	}
	r.Artifacts = now.Artifacts
	r.fitResults()
}
