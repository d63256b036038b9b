package eval

import (
	"cmp"
	"fmt"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/fidelity/study"
	"skill-publish-verify/internal/stats"
)

// Compare pairs two runs question by question.
func Compare(firstDir, secondDir string) (*contract.Comparison, error) {
	first, errFirst := load(firstDir, kindRun)
	second, errSecond := load(secondDir, kindRun)
	if err := cmp.Or(errFirst, errSecond); err != nil {
		return nil, err
	}
	// A recalibrated dataset has another ID and the same questions.
	if !slices.EqualFunc(first.summary.Questions, second.summary.Questions, func(a, b questionScore) bool { return a.ID == b.ID && a.Skill != nil && b.Skill != nil }) {
		return nil, contract.Errorf(contract.CodeInput, "the runs have different questions, being of the datasets %s and %s; evaluate both skills on one", first.manifest.DatasetID, second.manifest.DatasetID)
	}
	side := func(r *results) contract.ComparedRun {
		return contract.ComparedRun{ID: r.manifest.ID, Skill: r.manifest.Skill.Name, Score: *r.summary.Scores.Skill}
	}
	c := &contract.Comparison{First: side(first), Second: side(second), Verdict: contract.ChangeNeutral}
	var before, after []float64
	for i, q := range first.summary.Questions {
		a, b := *q.Skill, *second.summary.Questions[i].Skill
		if before, after = append(before, a), append(after, b); a != b {
			c.Changed = append(c.Changed, contract.ChangedAnswers{QuestionID: q.ID, Question: q.Question, First: a, Second: b})
		}
	}
	slices.SortStableFunc(c.Changed, func(a, b contract.ChangedAnswers) int { return cmp.Compare(a.Second-a.First, b.Second-b.First) })
	if c.Difference = stats.PairedDifference(before, after).Points(); c.Difference.Low > 0 {
		c.Verdict = contract.ChangeImproved
	} else if c.Difference.High < 0 {
		c.Verdict = contract.ChangeRegressed
	}
	for _, d := range append(first.manifest.differences(second.manifest.setup), study.Difference{Field: "skill_invocation", Ours: first.manifest.Invocation, Theirs: second.manifest.Invocation}) {
		if d.Ours != d.Theirs {
			c.Notes = append(c.Notes, fmt.Sprintf("%s is %q in the first and %q in the second, so the difference may not be the skill's", d.Field, d.Ours, d.Theirs))
		}
	}
	return c, nil
}
