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

// Input is all that a judge is told. It leaves out who answered, and under which condition, to keep the judge blind.
type Input struct {
	Question string      `json:"question"`
	Answer   string      `json:"answer"`
	Rubric   []Criterion `json:"rubric"`
	// Source is the text that the rubric was drawn from, or a description of a good answer.
	Source string `json:"source,omitempty"`
	// Changed is nil if the agent could not change files, and empty if it could but changed none.
	Changed []File `json:"changed_files,omitzero"`
	// Actions are the agent's skills and tool calls. They can give the condition away, so only a rubric that
	// speaks of them gets them.
	Actions []string `json:"actions,omitempty"`
}

// File is one that an agent added, modified or removed.
type File struct {
	Path   string `json:"path"`
	Status string `json:"status"`
	// Text is a new file's content, or a unified diff, or a note on why there is neither.
	Text string `json:"text,omitempty"`
}

// Worked reports whether the agent could change files. The judge's prompt calls it.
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
	call = batch.WithJSONReply(call, func(g *contract.Grade) []string { return sortAndCheck(*g, len(r.Rubric)) })
	answer, err := batch.Do(ctx, u, call)
	return answer.Value, err
}

// sortAndCheck puts a grade's criteria in the order of the rubric,
// and returns what keeps it from having one valid score for each of so many.
func sortAndCheck(g contract.Grade, criteria int) []string {
	problems := check(g, criteria) // first, so that the problems give the positions in the reply
	slices.SortFunc(g.Criteria, func(a, b contract.CriterionGrade) int { return a.Index - b.Index })
	return problems
}

func check(g contract.Grade, criteria int) []string {
	var problems []string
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
	return problems
}

// Fits reports whether a stored grade has a valid score for each of so many criteria.
// It sorts g.Criteria in place, so that they can be read side by side with the rubric.
func Fits(g contract.Grade, criteria int) bool { return len(sortAndCheck(g, criteria)) == 0 }

// Score is the weighted mean of a grade that Grade returned for the rubric.
func Score(g contract.Grade, rubric []Criterion) float64 {
	var sum, weights float64
	for i, c := range rubric {
		sum += c.Weight * g.Criteria[i].Score
		weights += c.Weight
	}
	return stats.Round(sum / weights)
}
