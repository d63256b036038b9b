package recording

import (
	"fmt"
	"path"
	"slices"

	"skill-publish-verify/contract"
)

// Update is a recording with today's results, which may be saved if the replay passes.
type Update struct {
	Recording *Recording `json:"recording"`
	// Changes says what is new in it, a sentence each.
	Changes []string `json:"changes"`
}

// update keeps each result that differs only by noise, so that the file's diff shows the changes alone.
func (p *player) update(now Results, changes []Change) *Update {
	old := p.recorded
	r := *old
	u := &Update{Recording: &r}
	isNew := old.Verdict != contract.VerdictPass
	switch {
	case old.FormatVersion < formatVersion:
		u.Changes = append(u.Changes, fmt.Sprintf("it now has format %d, which keeps the skill's results", formatVersion))
	case isNew:
		u.Changes = append(u.Changes, fmt.Sprintf("its verdict is pass, and was %s", old.Verdict))
	}
	changedSteps := map[int]bool{}
	changedFiles := map[string]bool{}
	for _, c := range changes {
		_, name := p.subjectOf(c)
		u.Changes = append(u.Changes, name+" "+c.Summary)
		changedSteps[c.Step] = true
		changedFiles[c.Part] = c.Step < 0
	}

	r.Steps = slices.Clone(old.Steps)
	for i, observed := range p.results {
		if observed != nil && now.Steps[i].Skill && (isNew || changedSteps[i]) {
			r.Steps[i].keepResult(*observed, p.summarize(*observed), p.skill, p.clean)
		}
	}
	r.Artifacts = slices.Clone(old.Artifacts)
	for i, a := range old.Artifacts {
		hasChanged := func(file Written) bool { return changedFiles[path.Join(a.Path, file.Name)] }
		if isNew || slices.ContainsFunc(a.Contents, hasChanged) {
			r.Artifacts[i].Contents = now.Artifacts[i].Contents
		}
	}
	r.FormatVersion = formatVersion
	r.Skill = p.stage.SkillDigest
	r.Version = versionOf(p.stage.ShippedDigest, p.stage.Env, p.skill)
	r.Verdict = contract.VerdictPass
	r.Errors = nil
	if !r.done() {
		r.Outcome = contract.OutcomeDone
		r.Problem = ""
	}
	r.fitResults()
	return u
}
