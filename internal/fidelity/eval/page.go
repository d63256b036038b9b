package eval

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/agent/judge"
	"skill-publish-verify/internal/fidelity/bundle"
	"skill-publish-verify/internal/fidelity/dataset"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/stats"
	"skill-publish-verify/internal/sys/disk"
)

// PageOptions say what to report on. All but Run have defaults.
type PageOptions struct{ Run, Dataset, Title, Output string }

// WritePage writes the report of a run, with no model, and returns its path.
func WritePage(o PageOptions) (string, error) {
	r, err := load(o.Run, kindRun)
	if err != nil {
		return "", err
	}
	id := r.manifest.DatasetID
	for _, place := range []string{filepath.Join(r.dir, "../../datasets", id), filepath.Join("datasets", id)} {
		if o.Dataset == "" && disk.Exists(place) {
			o.Dataset = place
		}
	}
	if o.Dataset == "" {
		return "", contract.Errorf(contract.CodeInput, "the run's dataset %s is not in datasets/; name it with --dataset", id)
	}
	set, err := dataset.Load(o.Dataset)
	if err != nil {
		return "", err
	}
	if set.Manifest.ID != id {
		return "", contract.Errorf(contract.CodeInput, "the run is of %s, and %s is %s; give --dataset the run's own", id, o.Dataset, set.Manifest.ID)
	}
	page, err := r.page(set)
	if err != nil {
		return "", err
	}
	page.Title = cmp.Or(o.Title, r.manifest.Skill.Name)
	output := cmp.Or(o.Output, filepath.Join(r.dir, "report.html"))
	if bundle.Owns(output) {
		return "", contract.Errorf(contract.CodeInput, "%s is part of a run or a dataset; give --output another file", output)
	}
	return output, report.WriteFile(output, page.HTML)
}

func (r *results) page(set *dataset.Dataset) (report.Fidelity, error) {
	m := r.manifest
	for i, j := range r.judgments {
		if r.answers[i].attempt != j.attempt {
			return report.Fidelity{}, bundle.Altered(r.dir, "its answers and judgments do not belong together")
		}
	}
	r.sumUp(set) // from the trials themselves
	page := report.Fidelity{
		ClosedBook: r.summary.Scores.ClosedBook, Skill: *r.summary.Scores.Skill, Uplift: *r.summary.Uplift, Trials: m.Trials, Notes: r.notes(),
		Facts: [][2]string{
			{"Skill", m.Skill.Name + " (" + m.Invocation + " invocation)"}, {"Agent", strings.TrimSpace(m.Settings.Agent + " " + m.Settings.Version)},
			{"Model", cmp.Or(m.Settings.Model, "the agent's default")}, {"Judge", cmp.Or(m.Settings.JudgeModel, "the agent's default")},
			{"Run", m.ID}, {"Baseline", m.BaselineID}, {"Dataset", m.DatasetID},
		},
	}
	diagnoses := map[string]*contract.Diagnosis{}
	for i, lost := range r.diagnoses {
		diagnoses[lost.QuestionID] = &r.diagnoses[i].Diagnosis
	}
	sections, quotes, trials := set.Sections(), set.Quotes(), r.trialsOf()
	ofSection := map[string][]*report.Question{}
	for i, q := range set.Questions {
		score := r.summary.Questions[i]
		shown := &report.Question{ID: q.ID, Text: q.Question, Heading: sections[q.SectionID].Heading, ClosedBook: score.ClosedBook, Skill: *score.Skill, Diagnosis: diagnoses[q.ID]}
		for _, c := range q.Rubric {
			criterion := report.Criterion{Text: c.Criterion, Weight: c.Weight}
			for _, id := range c.ItemIDs {
				if quote := (report.Quote{File: quotes[id].Document, Line: quotes[id].Line, Text: quotes[id].Quote}); !slices.Contains(criterion.Quotes, quote) {
					criterion.Quotes = append(criterion.Quotes, quote)
				}
			}
			shown.Rubric = append(shown.Rubric, criterion)
		}
		for _, t := range trials[q.ID] {
			a, j := r.answers[t], r.judgments[t]
			if !judge.Fits(j.Grade, len(q.Rubric)) {
				return page, bundle.Altered(r.dir, "a judgment does not fit the rubric of "+q.ID)
			}
			answer := report.Answer{Trial: a.Trial, Text: a.Answer, Score: j.Score, Grade: j.Grade, Unloaded: a.SkillLoaded != nil && !*a.SkillLoaded}
			if a.Condition == withSkill {
				shown.WithSkill = append(shown.WithSkill, answer)
			} else {
				shown.Without = append(shown.Without, answer)
			}
		}
		page.Questions, ofSection[q.SectionID] = append(page.Questions, shown), append(ofSection[q.SectionID], shown)
	}
	for _, s := range set.Coverage.Sections {
		var scores []float64
		for _, q := range ofSection[s.ID] {
			scores = append(scores, q.Skill)
		}
		page.Sections = append(page.Sections, report.Section{File: s.Document, Heading: s.Heading, Line: s.Line, Score: stats.Mean(scores), Questions: ofSection[s.ID]})
	}
	return page, nil
}
