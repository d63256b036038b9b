package eval

import (
	"fmt"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/fidelity/dataset"
	"skill-publish-verify/internal/fidelity/keptjob"
	"skill-publish-verify/internal/stats"
)

// highClosedBook is the score with no skill from which the skill's own score says little.
const highClosedBook = 0.5

type summary struct {
	Scores      contract.Scores    `json:"scores"`
	Uplift      *contract.Uplift   `json:"uplift,omitempty"`
	Trials      int                `json:"trials"`
	Questions   []questionScore    `json:"questions"`
	Calibration calibrationSummary `json:"calibration"`
}

type questionScore struct {
	ID       string `json:"id"`
	Question string `json:"question"`
	contract.Scores
}

// calibrationSummary says how the dataset was calibrated. Its settings need not be those of the evaluation.
type calibrationSummary struct {
	Questions int              `json:"questions_passed"`
	Settings  keptjob.Settings `json:"settings"`
}

// summarize computes r.summary. A question's score is the mean of its trials, and the total is the mean of those.
func (r *results) summarize(set *dataset.Dataset) {
	r.summary = summary{
		Trials:      r.manifest.Trials,
		Calibration: calibrationSummary{Questions: len(set.Calibrations), Settings: set.Manifest.Settings},
	}
	without := r.meanScores(set, closedBook)
	r.summary.Scores.ClosedBook = roundedMean(without)
	for i, q := range set.Questions {
		score := questionScore{ID: q.ID, Question: q.Question, Scores: contract.Scores{ClosedBook: without[i]}}
		r.summary.Questions = append(r.summary.Questions, score)
	}
	if r.manifest.Skill == nil {
		return
	}
	with := r.meanScores(set, withSkill)
	r.summary.Scores.Skill = new(roundedMean(with))
	r.summary.Uplift = new(stats.PairedDifference(without, with).Points())
	for i, score := range with {
		r.summary.Questions[i].Skill = new(score)
	}
}

// meanScores returns each question's score under a condition, in the dataset's order.
func (r *results) meanScores(set *dataset.Dataset, c condition) []float64 {
	byQuestion := map[string][]float64{}
	for _, j := range r.judgments {
		if j.Condition == c {
			byQuestion[j.QuestionID] = append(byQuestion[j.QuestionID], j.Score)
		}
	}
	means := make([]float64, len(set.Questions))
	for i, q := range set.Questions {
		means[i] = roundedMean(byQuestion[q.ID])
	}
	return means
}

func roundedMean(scores []float64) float64 { return stats.Round(stats.Mean(scores)) }

// notes says what a reader should know beyond the scores.
func (r *results) notes() []string {
	var outside, observed, ignored int
	for _, a := range r.answers {
		if len(a.Outside) > 0 {
			outside++
		}
		if a.SkillLoaded != nil {
			observed++
		}
		if a.ignoredSkill() {
			ignored++
		}
	}
	var notes []string
	if outside > 0 {
		notes = append(notes, fmt.Sprintf(
			"for %d answers the agent reached outside its workspace; see reached_outside in %s", outside, answersFile))
	}
	if ignored > 0 {
		notes = append(notes, fmt.Sprintf("the agent did not load the skill for %d of %d answers; "+
			"--skill-invocation explicit measures its content alone", ignored, observed))
	}
	if r.summary.Scores.ClosedBook >= highClosedBook {
		notes = append(notes,
			"the model answers much of this dataset with no skill, so the uplift says more than the skill's score")
	}
	return notes
}
