package dataset

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/agent/batch"
	"skill-publish-verify/internal/agent/prompt"
	"skill-publish-verify/internal/fidelity/corpus"
	"skill-publish-verify/internal/sys/digest"
)

// maxFruitless is how many rounds of writing may cover no item before a section is given up.
const maxFruitless = 3

type questionsInput struct {
	Heading  string                   `json:"heading"`
	Text     string                   `json:"text"`
	Items    contract.List[statement] `json:"items"`
	Rejected *critique                `json:"rejected,omitempty"`
}

// critique tells a model why a question did not stand.
type critique struct {
	Wording
	Answer  string   `json:"answer"`
	Reasons []string `json:"judges_reasons"`
}

type questionsReply struct {
	Questions contract.List[Wording] `json:"questions"`
}

// writeQuestions has questions written until each of items is needed by one. It also returns the items that it had to give up on.
// known are all the section's items, and key sets a rewrite apart from an earlier one that went alike.
func writeQuestions(ctx context.Context, u *batch.Unit, s corpus.Section, known, items []Item, rejected *critique, key any) (questions []Question, left []Item, err error) {
	left = slices.Clone(items)
	for fruitless := 0; len(left) > 0 && fruitless < maxFruitless; {
		in := questionsInput{s.Heading, s.Text, statements(left), rejected}
		reply, err := batch.Do(ctx, u, batch.WithJSONReply(
			batch.Call[questionsReply]{Role: "questions", Prompt: prompt.Render("questions", in), Input: in, Key: []any{key, fruitless}, About: "writing questions on " + place(s)},
			func(r *questionsReply) []string { return r.check(known) }))
		if err != nil {
			return nil, nil, err
		}
		open := slices.Clone(left)
		for _, w := range reply.Value.Questions {
			needs := func(item Item) bool { return slices.Contains(w.ItemIDs(), item.ID) }
			if slices.ContainsFunc(open, needs) { // one on other items only was not asked for
				questions = append(questions, Question{"q-" + digest.Of(s.ID, w)[:10], s.ID, w})
				left = slices.DeleteFunc(left, needs)
			}
		}
		if len(left) == len(open) {
			fruitless++
		}
	}
	return distinct(questions), left, nil
}

func distinct(questions []Question) []Question {
	seen := map[string]bool{}
	return slices.DeleteFunc(questions, func(q Question) bool {
		repeat := seen[q.ID]
		seen[q.ID] = true
		return repeat
	})
}

// check also makes each rubric's weights add up to 1.
func (r *questionsReply) check(known []Item) (problems []string) {
	fault := func(format string, args ...any) { problems = append(problems, fmt.Sprintf(format, args...)) }
	for i := range r.Questions {
		w := &r.Questions[i]
		if w.Question = strings.TrimSpace(w.Question); w.Question == "" || len(w.Rubric) == 0 {
			fault("questions[%d] needs both a question and a rubric", i)
		}
		var weights float64
		for j, c := range w.Rubric {
			if weights += c.Weight; c.Weight <= 0 || math.IsInf(weights, 0) {
				fault("questions[%d].rubric[%d].weight must be above 0", i, j)
			}
			if strings.TrimSpace(c.Criterion) == "" || len(c.ItemIDs) == 0 {
				fault("questions[%d].rubric[%d] needs both a criterion and item_ids", i, j)
			}
			for _, id := range c.ItemIDs {
				if !slices.ContainsFunc(known, func(item Item) bool { return item.ID == id }) {
					fault("questions[%d].rubric[%d].item_ids has %q, which is not the id of an item", i, j, id)
				}
			}
		}
		for j := range w.Rubric {
			w.Rubric[j].Weight /= weights
		}
	}
	return problems
}

func uncovered(left []Item) string {
	return fmt.Sprintf("no question could be had for %q; reword that passage, or use another --model", left[0].Statement)
}
