package eval

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/agent/judge"
	"skill-publish-verify/internal/fidelity/dataset"
	"skill-publish-verify/internal/fidelity/keptjob"
	"skill-publish-verify/internal/fidelity/store"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/stats"
	"skill-publish-verify/internal/sys/disk"
)

// PageOptions say what to report on. All but Run have defaults.
type PageOptions struct{ Run, Dataset, Title, Output string }

// WritePage writes the report of a run, with no model, and returns its path.
func WritePage(o PageOptions) (string, error) {
	r, err := loadResults(o.Run, store.Run)
	if err != nil {
		return "", err
	}
	set, err := r.loadDataset(cmp.Or(o.Dataset, r.findDataset()))
	if err != nil {
		return "", err
	}
	if err := r.checkTrials(set); err != nil {
		return "", err
	}
	output := cmp.Or(o.Output, filepath.Join(r.dir, "report.html"))
	if store.IsResultFile(output) {
		return "", contract.Errorf(contract.CodeInput,
			"%s is part of a run or a dataset; give --output another file", output)
	}
	r.summarize(set) // the page shows the trials, so its scores are computed from them too
	page := r.page(set, cmp.Or(o.Title, r.manifest.Skill.Name))
	return output, report.WriteFile(output, page.HTML)
}

// findDataset looks for the run's dataset in the default place, as seen from
// the run and from the working directory. It returns "" if it is in neither.
func (r *results) findDataset() string {
	for _, parent := range []string{filepath.Join(r.dir, "../../datasets"), "datasets"} {
		if dir := filepath.Join(parent, r.manifest.DatasetID); disk.Exists(dir) {
			return dir
		}
	}
	return ""
}

// loadDataset reads the dataset in dir, which must be the run's own.
func (r *results) loadDataset(dir string) (*dataset.Dataset, error) {
	id := r.manifest.DatasetID
	if dir == "" {
		return nil, contract.Errorf(contract.CodeInput,
			"the run's dataset %s is not in datasets/; name it with --dataset", id)
	}
	set, err := dataset.Load(dir)
	if err != nil {
		return nil, err
	}
	if set.Manifest.ID != id {
		return nil, contract.Errorf(contract.CodeInput,
			"the run is of %s, and %s is %s; give --dataset the run's own", id, dir, set.Manifest.ID)
	}
	return set, nil
}

// checkTrials makes sure that each judgment is of its answer, and fits its question's rubric.
func (r *results) checkTrials(set *dataset.Dataset) error {
	for i, j := range r.judgments {
		if r.answers[i].attempt != j.attempt {
			return store.AlteredError(r.dir, "its answers and judgments do not belong together")
		}
	}
	trials := r.trialsByQuestion()
	for _, q := range set.Questions {
		for _, t := range trials[q.ID] {
			if !judge.Fits(t.judgment.Grade, len(q.Rubric)) {
				return store.AlteredError(r.dir, "a judgment does not fit the rubric of "+q.ID)
			}
		}
	}
	return nil
}

func (r *results) page(set *dataset.Dataset, title string) report.Fidelity {
	m := r.manifest
	questions := r.pageQuestions(set)
	return report.Fidelity{
		Title:      title,
		ClosedBook: r.summary.Scores.ClosedBook,
		Skill:      *r.summary.Scores.Skill,
		Uplift:     *r.summary.Uplift,
		Trials:     m.Trials,
		Notes:      r.notes(),
		Facts: [][2]string{
			{"Skill", m.Skill.Name + " (" + m.Invocation + " invocation)"},
			{"Agent", strings.TrimSpace(m.Settings.Agent + " " + m.Settings.Version)},
			{"Model", keptjob.ModelName(m.Settings.Model)},
			{"Judge", keptjob.ModelName(m.Settings.JudgeModel)},
			{"Run", m.ID},
			{"Baseline", m.BaselineID},
			{"Dataset", m.DatasetID},
		},
		Questions: questions,
		Sections:  pageSections(set, questions),
	}
}

// pageQuestions returns the questions in the dataset's order.
func (r *results) pageQuestions(set *dataset.Dataset) []*report.Question {
	diagnoses := map[string]*contract.Diagnosis{}
	for _, lost := range r.diagnoses {
		diagnoses[lost.QuestionID] = &lost.Diagnosis
	}
	sections := set.Sections()
	quotes := set.Quotes()
	trials := r.trialsByQuestion()
	var questions []*report.Question
	for i, q := range set.Questions {
		score := r.summary.Questions[i]
		shown := &report.Question{
			ID:         q.ID,
			Text:       q.Question,
			Heading:    sections[q.SectionID].Heading,
			ClosedBook: score.ClosedBook,
			Skill:      *score.Skill,
			Diagnosis:  diagnoses[q.ID],
		}
		for _, c := range q.Rubric {
			shown.Rubric = append(shown.Rubric, pageCriterion(c, quotes))
		}
		for _, t := range trials[q.ID] {
			if t.answer.Condition == withSkill {
				shown.WithSkill = append(shown.WithSkill, pageAnswer(t))
			} else {
				shown.Without = append(shown.Without, pageAnswer(t))
			}
		}
		questions = append(questions, shown)
	}
	return questions
}

func pageCriterion(c dataset.Criterion, quotes map[string]dataset.Evidence) report.Criterion {
	shown := report.Criterion{Text: c.Criterion, Weight: c.Weight}
	for _, id := range c.ItemIDs {
		evidence := quotes[id]
		quote := report.Quote{File: evidence.Document, Line: evidence.Line, Text: evidence.Quote}
		if !slices.Contains(shown.Quotes, quote) {
			shown.Quotes = append(shown.Quotes, quote)
		}
	}
	return shown
}

func pageAnswer(t trial) report.Answer {
	return report.Answer{
		Trial:    t.answer.Trial,
		Text:     t.answer.Answer,
		Score:    t.judgment.Score,
		Grade:    t.judgment.Grade,
		Unloaded: t.answer.ignoredSkill(),
	}
}

// pageSections groups the questions, which are in the dataset's order, by their sections.
func pageSections(set *dataset.Dataset, questions []*report.Question) []report.Section {
	bySection := map[string][]*report.Question{}
	for i, q := range set.Questions {
		bySection[q.SectionID] = append(bySection[q.SectionID], questions[i])
	}
	var sections []report.Section
	for _, s := range set.Coverage.Sections {
		var scores []float64
		for _, q := range bySection[s.ID] {
			scores = append(scores, q.Skill)
		}
		sections = append(sections, report.Section{
			File:      s.Document,
			Heading:   s.Heading,
			Line:      s.Line,
			Score:     stats.Mean(scores),
			Questions: bySection[s.ID],
		})
	}
	return sections
}
