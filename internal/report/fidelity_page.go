package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"skill-publish-verify/contract"
)

// Fidelity is the page of an evaluation. Scores are from 0 to 1.
type Fidelity struct {
	Title             string
	ClosedBook, Skill float64
	Uplift            contract.Uplift
	Trials            int
	Notes             []string
	// Facts are names with values.
	Facts     [][2]string
	Sections  []Section
	Questions []*Question
}

// Section is a section of the corpus, with the skill's mean score on its questions.
type Section struct {
	File, Heading string
	Line          int
	Score         float64
	Questions     []*Question
}

// Question is a question of the dataset, with every answer to it.
type Question struct {
	ID, Text, Heading  string
	ClosedBook, Skill  float64
	Rubric             []Criterion
	WithSkill, Without []Answer
	Diagnosis          *contract.Diagnosis
}

// Criterion is part of a rubric, with the source that it rests on.
type Criterion struct {
	Text   string
	Weight float64
	Quotes []Quote
}

// Quote is a passage of the corpus.
type Quote struct {
	File string
	Line int
	Text string
}

// Answer is what the agent answered in one trial.
type Answer struct {
	Trial int
	Text  string
	Score float64
	Grade contract.Grade
	// Unloaded is set if the agent is known not to have loaded the skill.
	Unloaded bool
}

// scoreTone picks the colour of a score: full, at least half, or less.
func scoreTone(score float64) contract.Verdict {
	switch {
	case score >= 1:
		return contract.VerdictPass
	case score >= 0.5:
		return contract.VerdictInconclusive
	}
	return contract.VerdictFail
}

// fileFixes is what the diagnoses recommend for one file.
type fileFixes struct {
	File  string
	Steps []fixStep
}

type fixStep struct {
	Recommendation string
	Question       *Question
}

// fixesByFile groups the recommendations, and leaves out those that name no file.
func fixesByFile(questions []*Question) (all []fileFixes) {
	for _, q := range questions {
		if q.Diagnosis == nil {
			continue
		}
		for _, target := range q.Diagnosis.FixTargets {
			if target.File == "" {
				continue
			}
			at := slices.IndexFunc(all, func(f fileFixes) bool { return f.File == target.File })
			if at < 0 {
				at = len(all)
				all = append(all, fileFixes{File: target.File})
			}
			all[at].Steps = append(all[at].Steps, fixStep{target.Recommendation, q})
		}
	}
	return all
}

// sectionsByFile groups the sections, of which those of one file are adjacent.
func sectionsByFile(sections []Section) (files [][]Section) {
	for i, s := range sections {
		if i == 0 || s.File != sections[i-1].File {
			files = append(files, nil)
		}
		last := len(files) - 1
		files[last] = append(files[last], s)
	}
	return files
}

// HTML writes the page.
func (f Fidelity) HTML(w io.Writer) error {
	f.Questions = slices.Clone(f.Questions)
	slices.SortStableFunc(f.Questions, func(a, b *Question) int { return cmp.Compare(a.Skill, b.Skill) })
	tones := map[contract.Verdict]int{}
	for _, q := range f.Questions {
		tones[scoreTone(q.Skill)]++
	}
	summary := fmt.Sprintf("%d of %s answered in full with the skill. Uplift: %s.",
		tones[contract.VerdictPass], count(len(f.Questions), "question"), uplift(f.Uplift))
	return writePage(w, "fidelity", page{
		Kind:    "Skill fidelity",
		Title:   f.Title,
		Verdict: percent(f.Skill),
		Tone:    scoreTone(f.Skill),
		Summary: summary,
		Notes:   f.Notes,
		Filters: []filter{
			{contract.VerdictFail, "lost", tones[contract.VerdictFail]},
			{contract.VerdictInconclusive, "in part", tones[contract.VerdictInconclusive]},
			{contract.VerdictPass, "in full", tones[contract.VerdictPass]},
		},
		Body: struct {
			Fidelity
			Documents [][]Section
			Work      []fileFixes
		}{f, sectionsByFile(f.Sections), fixesByFile(f.Questions)},
	})
}
