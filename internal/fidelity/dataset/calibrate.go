package dataset

import (
	"context"
	"fmt"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/agent/batch"
	"skill-publish-verify/internal/agent/judge"
	"skill-publish-verify/internal/agent/prompt"
	"skill-publish-verify/internal/fidelity/corpus"
	"skill-publish-verify/internal/sys/excerpt"
)

// A first panel of judges, and the full one that a split calls for.
const firstPanel, fullPanel = 3, 5

// What a panel can come to.
const (
	stands   = "passed"
	falls    = "failed"
	unstable = "unstable"
	split    = "split"
)

// Calibration shows whether a question can be answered from its source, and graded alike each time.
type Calibration struct {
	QuestionID string `json:"question_id"`
	// Answer is the oracle's, who had the source. All judgments are of this one answer.
	Answer    string           `json:"oracle_answer"`
	Judgments []contract.Grade `json:"judgments"`
	Consensus string           `json:"consensus"`
	Rewrites  int              `json:"rewrites"`
}

func perfect(judgments []contract.Grade) (n int) {
	for _, g := range judgments {
		if !slices.ContainsFunc(g.Criteria, func(c contract.CriterionGrade) bool { return c.Score < 1 }) {
			n++
		}
	}
	return n
}

// consensusOf lets a unanimous first panel stand, and of a full one 4 in 5.
func consensusOf(judgments []contract.Grade) string {
	switch n, votes := len(judgments), perfect(judgments); {
	case n == firstPanel && votes == n, n == fullPanel && votes >= n-1:
		return stands
	case n == firstPanel && votes == 0, n == fullPanel && votes <= 1:
		return falls
	case n == fullPanel:
		return unstable
	}
	return split
}

type oracleInput struct {
	Question string `json:"question"`
	Heading  string `json:"heading"`
	Text     string `json:"text"`
}

// calibrate has the oracle answer once, and a panel judge that answer. source is the dataset of a recalibration.
func calibrate(ctx context.Context, u *batch.Unit, s corpus.Section, q Question, rewrites int, source string) (Calibration, error) {
	about := fmt.Sprintf("question %s on %s", q.ID, place(s))
	in := oracleInput{q.Question, s.Heading, s.Text}
	answer, err := batch.Do(ctx, u, batch.Call[string]{
		Role: "oracle", Prompt: prompt.Render("oracle", in), Input: in, Key: []any{q.ID, rewrites, source}, About: "answering " + about, Accept: batch.AcceptText,
	})
	c := Calibration{QuestionID: q.ID, Answer: answer.Value, Rewrites: rewrites, Consensus: split}
	for _, size := range []int{firstPanel, fullPanel} {
		if err != nil || c.Consensus != split {
			break
		}
		seated := len(c.Judgments)
		c.Judgments = append(c.Judgments, make([]contract.Grade, size-seated)...)
		err = u.Parallel(size-seated, func(i int) (err error) {
			c.Judgments[seated+i], err = judge.Grade(ctx, u, judge.Request{Input: JudgeInput(q, s, c.Answer), Key: []any{answer.ID, seated + i}, About: about})
			return err
		})
		c.Consensus = consensusOf(c.Judgments)
	}
	return c, err
}

// JudgeInput is what a judge gets for an answer to a question, in a calibration and in an evaluation alike.
func JudgeInput(q Question, s corpus.Section, answer string) judge.Input {
	return judge.Input{Question: q.Question, Answer: answer, Rubric: q.ForJudge(), Source: s.Text}
}

// reasons returns what the judges held against the answer.
func (c Calibration) reasons(q Question) (all []string) {
	for _, g := range c.Judgments {
		for i, grade := range g.Criteria {
			if reason := q.Rubric[i].Criterion + ": " + grade.Rationale; grade.Score < 1 && !slices.Contains(all, reason) {
				all = append(all, reason)
			}
		}
	}
	return all
}

// failure words a calibration that did not stand.
func (c Calibration) failure(q Question) string {
	return fmt.Sprintf("the question's calibration %s: %d of %d judges gave the oracle full marks (%s)",
		map[string]string{falls: "failed", unstable: "is unstable"}[c.Consensus], perfect(c.Judgments), len(c.Judgments), excerpt.Clip(c.reasons(q)[0], 300))
}
