// Package judge has a model grade an answer against a rubric. The model gives
// each criterion a score; the sum is computed here.
package judge

import (
	"context"
	"fmt"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/agent/batch"
	"skill-publish-verify/internal/agent/prompt"
	"skill-publish-verify/internal/stats"
)

// Criterion is one thing that a good answer does.
type Criterion struct {
	Criterion string  `json:"criterion"`
	Weight    float64 `json:"weight"`
}

// Input is all that a judge is told. It has no place for who answered, or under which condition.
type Input struct {
	Question string      `json:"question"`
	Answer   string      `json:"answer"`
	Rubric   []Criterion `json:"rubric"`
	// Source is the text that the rubric was drawn from, or a description of a good answer.
	Source string `json:"source,omitempty"`
	// Changed is not nil for an agent that could work on files.
	Changed []File `json:"changed_files,omitzero"`
}

// File is one that an agent added, modified or removed.
type File struct {
	Path   string `json:"path"`
	Status string `json:"status"`
	// Text is a new file's content, or a unified diff, or a note on why there is neither.
	Text string `json:"text,omitempty"`
}

// Worked reports whether the answer came with work on files.
func (in Input) Worked() bool { return in.Changed != nil }

// Request is a call of the judge.
type Request struct {
	Input
	// Key, About and Populate are those of a batch.Call.
	Key      any
	About    string
	Populate func(workspace string) error
}

// Grade returns the judge's grade, with its criteria in the order of the rubric.
func Grade(ctx context.Context, u *batch.Unit, r Request) (contract.Grade, error) {
	call := batch.Call[contract.Grade]{
		Role:       "judge",
		Prompt:     prompt.Render("judge", r.Input),
		Input:      r.Input,
		Key:        r.Key,
		About:      "judging " + r.About,
		Judge:      true,
		Populate:   r.Populate,
		ReadsFiles: r.Populate != nil,
	}
	call = batch.WithJSONReply(call, func(g *contract.Grade) []string { return check(g, len(r.Rubric)) })
	answer, err := batch.Do(ctx, u, call)
	return answer.Value, err
}

func check(g *contract.Grade, criteria int) (problems []string) {
	seen := make([]bool, criteria)
	for i, c := range g.Criteria {
		switch {
		case c.Index < 0 || c.Index >= criteria:
			problems = append(problems,
				fmt.Sprintf("criteria[%d].index is %d, and must be from 0 to %d", i, c.Index, criteria-1))
		case seen[c.Index]:
			problems = append(problems, fmt.Sprintf("the index %d is given twice", c.Index))
		default:
			seen[c.Index] = true
		}
		if c.Score < 0 || c.Score > 1 {
			problems = append(problems, fmt.Sprintf("criteria[%d].score is %g, and must be from 0 to 1", i, c.Score))
		}
	}
	for index, graded := range seen {
		if !graded {
			problems = append(problems, fmt.Sprintf("the criterion with index %d has no score", index))
		}
	}
	slices.SortFunc(g.Criteria, func(a, b contract.CriterionGrade) int { return a.Index - b.Index })
	return problems
}

// Fits reports whether a stored grade has a valid score for each of so many criteria.
func Fits(g contract.Grade, criteria int) bool { return len(check(&g, criteria)) == 0 }

// Score is the weighted mean of a grade that Grade returned for the rubric.
func Score(g contract.Grade, rubric []Criterion) float64 {
	var sum, weights float64
	for i, c := range rubric {
		sum += c.Weight * g.Criteria[i].Score
		weights += c.Weight
	}
	return stats.Round(sum / weights)
}
