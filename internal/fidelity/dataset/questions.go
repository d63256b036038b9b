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
	"skill-publish-verify/internal/sys/digest"
)

// maxEmptyRounds is how many rounds of writing may cover no item before the remaining items are given up.
const maxEmptyRounds = 3

type questionsInput struct {
	Heading  string                   `json:"heading"`
	Text     string                   `json:"text"`
	Items    contract.List[statement] `json:"items"`
	Rejected *critique                `json:"rejected,omitempty"`
}

// critique tells a model why a question did not pass its calibration.
type critique struct {
	Wording
	Answer  string   `json:"answer"`
	Reasons []string `json:"judges_reasons"`

	// rewrites is how many led to the question. The model is not told.
	rewrites int
}

type questionsReply struct {
	Questions contract.List[Wording] `json:"questions"`
}

// addQuestions has the first questions written on the draft's items, unless the section has been given up.
func (d *draft) addQuestions(ctx context.Context, u *batch.Unit) error {
	if len(d.Unsettled) > 0 {
		return nil
	}
	questions, uncovered, err := d.writeQuestions(ctx, u, d.Items, nil)
	if err != nil {
		return err
	}
	d.Questions = questions
	if len(uncovered) > 0 {
		d.Unsettled = append(d.Unsettled, unsettledSection(d.section, describeUncovered(uncovered)))
	}
	return nil
}

// writeQuestions has questions written until each of items is needed by one, and also returns
// the items that it had to give up on. rejected, if not nil, is the question that they are to replace.
func (d *draft) writeQuestions(
	ctx context.Context, u *batch.Unit, items []Item, rejected *critique,
) (questions []Question, uncovered []Item, err error) {
	uncovered = slices.Clone(items)
	emptyRounds := 0
	for len(uncovered) > 0 && emptyRounds < maxEmptyRounds {
		asked := slices.Clone(uncovered)
		reply, err := batch.Do(ctx, u, d.questionsCall(asked, rejected, emptyRounds))
		if err != nil {
			return nil, nil, err
		}
		for _, w := range reply.Value.Questions {
			q := Question{ID: "q-" + digest.Of(d.section.ID, w)[:10], SectionID: d.section.ID, Wording: w}
			isRepeat := slices.ContainsFunc(questions, func(other Question) bool { return other.ID == q.ID })
			if !isRepeat && slices.ContainsFunc(asked, q.needs) {
				questions = append(questions, q)
				uncovered = slices.DeleteFunc(uncovered, q.needs)
			}
		}
		if len(uncovered) == len(asked) {
			emptyRounds++
		}
	}
	return questions, uncovered, nil
}

func (d *draft) questionsCall(items []Item, rejected *critique, emptyRounds int) batch.Call[questionsReply] {
	input := questionsInput{
		Heading:  d.section.Heading,
		Text:     d.section.Text,
		Items:    statements(items),
		Rejected: rejected,
	}
	// A second attempt can have the same input as the first. The key keeps it from getting the same reply.
	var rewrites *int
	if rejected != nil {
		rewrites = &rejected.rewrites
	}
	call := batch.Call[questionsReply]{
		Role:   "questions",
		Prompt: prompt.Render("questions", input),
		Input:  input,
		Key:    []any{rewrites, emptyRounds},
		About:  "writing questions on " + d.section.Place(),
	}
	return batch.WithJSONReply(call, func(r *questionsReply) []string { return r.check(d.Items) })
}

// check tidies the reply, and returns what the model has to correct. known are all the section's items.
func (r *questionsReply) check(known []Item) []string {
	var problems []string
	for i := range r.Questions {
		w := &r.Questions[i]
		w.Question = strings.TrimSpace(w.Question)
		if w.Question == "" || len(w.Rubric) == 0 {
			problems = append(problems, fmt.Sprintf("questions[%d] needs both a question and a rubric", i))
		}
		problems = append(problems, checkRubric(fmt.Sprintf("questions[%d].rubric", i), w.Rubric, known)...)
		normalizeWeights(w.Rubric)
	}
	return problems
}

// checkRubric returns the problems of the rubric at path in a reply.
func checkRubric(path string, rubric []Criterion, known []Item) []string {
	var problems []string
	var total float64
	for i, c := range rubric {
		at := fmt.Sprintf("%s[%d]", path, i)
		total += c.Weight
		if c.Weight <= 0 || math.IsInf(total, 0) {
			problems = append(problems, at+".weight must be above 0")
		}
		if strings.TrimSpace(c.Criterion) == "" || len(c.ItemIDs) == 0 {
			problems = append(problems, at+" needs both a criterion and item_ids")
		}
		for _, id := range c.ItemIDs {
			if !hasItem(known, id) {
				problems = append(problems, fmt.Sprintf("%s.item_ids has %q, which is not the id of an item", at, id))
			}
		}
	}
	return problems
}

// normalizeWeights makes a rubric's weights add up to 1.
func normalizeWeights(rubric []Criterion) {
	total := totalWeight(rubric)
	for i := range rubric {
		rubric[i].Weight /= total
	}
}

func totalWeight(rubric []Criterion) float64 {
	var total float64
	for _, c := range rubric {
		total += c.Weight
	}
	return total
}

func describeUncovered(items []Item) string {
	return fmt.Sprintf("no question could be had for %q; reword that passage, or use another --model",
		items[0].Statement)
}
