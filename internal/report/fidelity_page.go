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

// Section is one of the corpus, with the skill's mean score on its questions.
type Section struct {
	File, Heading string
	Line          int
	Score         float64
	Questions     []*Question
}

// Question is one, with every answer to it.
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

// Answer is one trial's.
type Answer struct {
	Trial int
	Text  string
	Score float64
	Grade contract.Grade
	// Unloaded is set if the agent is known not to have loaded the skill.
	Unloaded bool
}

// scoreTone tells a full score from most of one, and that from less.
func scoreTone(score float64) contract.Verdict {
	switch {
	case score >= 1:
		return contract.VerdictPass
	case score >= 0.5:
		return contract.VerdictInconclusive
	}
	return contract.VerdictFail
}

// work is what diagnoses recommend for one file.
type work struct {
	File  string
	Steps []workStep
}

type workStep struct {
	Recommendation string
	Question       *Question
}

// recommended leaves out the diagnoses that name no file.
func recommended(questions []*Question) (all []work) {
	for _, q := range questions {
		if q.Diagnosis == nil {
			continue
		}
		for _, target := range q.Diagnosis.FixTargets {
			at := slices.IndexFunc(all, func(w work) bool { return w.File == target.File })
			if target.File == "" {
				continue
			} else if at < 0 {
				at, all = len(all), append(all, work{File: target.File})
			}
			all[at].Steps = append(all[at].Steps, workStep{target.Recommendation, q})
		}
	}
	return all
}

// HTML writes the page.
func (f Fidelity) HTML(w io.Writer) error {
	f.Questions = slices.SortedStableFunc(slices.Values(f.Questions), func(a, b *Question) int { return cmp.Compare(a.Skill, b.Skill) })
	tones := map[contract.Verdict]int{}
	for _, q := range f.Questions {
		tones[scoreTone(q.Skill)]++
	}
	var documents [][]Section
	for i, s := range f.Sections {
		if i == 0 || s.File != f.Sections[i-1].File {
			documents = append(documents, nil)
		}
		documents[len(documents)-1] = append(documents[len(documents)-1], s)
	}
	return writePage(w, "fidelity", page{
		Kind: "Skill fidelity", Title: f.Title, Verdict: percent(f.Skill), Tone: scoreTone(f.Skill), Notes: f.Notes,
		Summary: fmt.Sprintf("%d of %s answered in full with the skill. Uplift: %s.", tones[contract.VerdictPass], count(len(f.Questions), "question"), uplift(f.Uplift)),
		Filters: []filter{
			{contract.VerdictFail, "lost", tones[contract.VerdictFail]}, {contract.VerdictInconclusive, "in part", tones[contract.VerdictInconclusive]}, {contract.VerdictPass, "in full", tones[contract.VerdictPass]},
		},
		Body: struct {
			Fidelity
			Documents [][]Section
			Work      []work
		}{f, documents, recommended(f.Questions)},
	})
}
