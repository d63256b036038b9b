package eval

import (
	"cmp"
	"fmt"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/fidelity/keptjob"
	"skill-publish-verify/internal/fidelity/store"
	"skill-publish-verify/internal/stats"
)

// Compare pairs two runs question by question.
func Compare(firstDir, secondDir string) (*contract.Comparison, error) {
	first, err := loadResults(firstDir, store.Run)
	if err != nil {
		return nil, err
	}
	second, err := loadResults(secondDir, store.Run)
	if err != nil {
		return nil, err
	}
	// The datasets' IDs may differ, since a recalibrated dataset has the same questions.
	canPair := func(a, b questionScore) bool { return a.ID == b.ID && a.Skill != nil && b.Skill != nil }
	if !slices.EqualFunc(first.summary.Questions, second.summary.Questions, canPair) {
		return nil, contract.Errorf(contract.CodeInput,
			"the runs have different questions, being of the datasets %s and %s; evaluate both skills on one",
			first.manifest.DatasetID, second.manifest.DatasetID)
	}
	difference := stats.PairedDifference(first.skillScores(), second.skillScores()).Points()
	return &contract.Comparison{
		First:      first.asCompared(),
		Second:     second.asCompared(),
		Difference: difference,
		Verdict:    verdictOn(difference),
		Changed:    changedQuestions(first.summary.Questions, second.summary.Questions),
		Notes:      setupNotes(first.manifest, second.manifest),
	}, nil
}

func (r *results) asCompared() contract.ComparedRun {
	return contract.ComparedRun{ID: r.manifest.ID, Skill: r.manifest.Skill.Name, Score: *r.summary.Scores.Skill}
}

func (r *results) skillScores() []float64 {
	var scores []float64
	for _, q := range r.summary.Questions {
		scores = append(scores, *q.Skill)
	}
	return scores
}

func verdictOn(difference contract.Uplift) contract.Change {
	switch {
	case difference.Low > 0:
		return contract.ChangeImproved
	case difference.High < 0:
		return contract.ChangeRegressed
	}
	return contract.ChangeNeutral
}

// changedQuestions returns the questions whose scores differ, the worst loss first.
func changedQuestions(first, second []questionScore) []contract.ChangedAnswers {
	var changed []contract.ChangedAnswers
	for i, q := range first {
		c := contract.ChangedAnswers{QuestionID: q.ID, Question: q.Question, First: *q.Skill, Second: *second[i].Skill}
		if c.First != c.Second {
			changed = append(changed, c)
		}
	}
	slices.SortStableFunc(changed, func(a, b contract.ChangedAnswers) int {
		return cmp.Compare(a.Second-a.First, b.Second-b.First)
	})
	return changed
}

// setupNotes names whatever differs between two runs besides the skill.
func setupNotes(first, second manifest) []string {
	invocation := keptjob.Difference{Field: "skill_invocation", Ours: first.Invocation, Theirs: second.Invocation}
	var notes []string
	for _, d := range keptjob.Differing(append(first.differences(second.setup), invocation)) {
		notes = append(notes, fmt.Sprintf(
			"%s is %q in the first and %q in the second, so the difference may not be the skill's",
			d.Field, d.Ours, d.Theirs))
	}
	return notes
}
