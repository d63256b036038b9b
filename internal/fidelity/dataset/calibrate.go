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

const (
	// firstPanel is how many judges grade every answer of the oracle.
	firstPanel = 3
	// fullPanel is how many grade it in all if the first ones disagree.
	fullPanel = 5
	// minCalibrationCalls are the oracle's and the first panel's.
	minCalibrationCalls = 1 + firstPanel
)

// Consensus is what a panel of judges says of a question.
type Consensus string

const (
	passed Consensus = "passed"
	failed Consensus = "failed"
	// unstable means that even the full panel disagrees.
	unstable Consensus = "unstable"
	// split means that more judges are needed. It is never stored.
	split Consensus = "split"
)

// Calibration shows whether a question can be answered from its source, and graded alike each time.
type Calibration struct {
	QuestionID string `json:"question_id"`
	// Answer is that of the oracle, a model that had the source. All judgments are of this one answer.
	Answer    string           `json:"oracle_answer"`
	Judgments []contract.Grade `json:"judgments"`
	Consensus Consensus        `json:"consensus"`
	// Rewrites is how many rewrites led to the question.
	Rewrites int `json:"rewrites"`
}

type calibrationRequest struct {
	section  corpus.Section
	question Question
	// rewrites and sourceID, which is the dataset being recalibrated, are part of the calls' keys.
	// A question that comes up again is thus calibrated anew.
	rewrites int
	sourceID string
}

type oracleInput struct {
	Question string `json:"question"`
	Heading  string `json:"heading"`
	Text     string `json:"text"`
}

func announceCalibration(ctx context.Context, b *batch.Batch, questions int) {
	b.Announce(ctx, fmt.Sprintf("at least %d calls for %d questions", minCalibrationCalls*questions, questions))
}

// calibrate has the oracle answer once, and a panel judge that answer.
func calibrate(ctx context.Context, u *batch.Unit, r calibrationRequest) (Calibration, error) {
	q := r.question
	about := fmt.Sprintf("question %s on %s", q.ID, r.section.Place())
	input := oracleInput{Question: q.Question, Heading: r.section.Heading, Text: r.section.Text}
	answer, err := batch.Do(ctx, u, batch.Call[string]{
		Role:   "oracle",
		Prompt: prompt.Render("oracle", input),
		Input:  input,
		Key:    []any{q.ID, r.rewrites, r.sourceID},
		About:  "answering " + about,
		Accept: batch.AcceptText,
	})
	if err != nil {
		return Calibration{}, err
	}
	judgments, err := askPanel(u, func(seat int) (contract.Grade, error) {
		return judge.Grade(ctx, u, judge.Request{
			Input: q.JudgeInput(r.section, answer.Value),
			Key:   []any{answer.ID, seat},
			About: about,
		})
	})
	if err != nil {
		return Calibration{}, err
	}
	return Calibration{
		QuestionID: q.ID,
		Answer:     answer.Value,
		Judgments:  judgments,
		Consensus:  consensusOf(judgments),
		Rewrites:   r.rewrites,
	}, nil
}

// askPanel returns the grades of the first panel, or of the full one if the first is split.
func askPanel(u *batch.Unit, ask func(seat int) (contract.Grade, error)) ([]contract.Grade, error) {
	grades := make([]contract.Grade, fullPanel)
	askSeats := func(from, to int) error {
		return u.Parallel(to-from, func(i int) (err error) {
			grades[from+i], err = ask(from + i)
			return err
		})
	}
	if err := askSeats(0, firstPanel); err != nil {
		return nil, err
	}
	if consensusOf(grades[:firstPanel]) != split {
		return grades[:firstPanel], nil
	}
	if err := askSeats(firstPanel, fullPanel); err != nil {
		return nil, err
	}
	return grades, nil
}

// consensusOf requires that the first panel be unanimous, or that all but one of the full panel agree.
func consensusOf(judgments []contract.Grade) Consensus {
	votes := countFullMarks(judgments)
	switch len(judgments) {
	case firstPanel:
		switch votes {
		case firstPanel:
			return passed
		case 0:
			return failed
		}
	case fullPanel:
		switch {
		case votes >= fullPanel-1:
			return passed
		case votes <= 1:
			return failed
		}
		return unstable
	}
	return split
}

func countFullMarks(judgments []contract.Grade) int {
	fallsShort := func(c contract.CriterionGrade) bool { return c.Score < 1 }
	count := 0
	for _, g := range judgments {
		if !slices.ContainsFunc(g.Criteria, fallsShort) {
			count++
		}
	}
	return count
}

// objections returns what the judges held against the oracle's answer, each once.
func (c Calibration) objections(q Question) []string {
	var objections []string
	for _, g := range c.Judgments {
		for i, grade := range g.Criteria {
			objection := q.Rubric[i].Criterion + ": " + grade.Rationale
			if grade.Score < 1 && !slices.Contains(objections, objection) {
				objections = append(objections, objection)
			}
		}
	}
	return objections
}

// describeFailure says why a calibration did not pass.
func (c Calibration) describeFailure(q Question) string {
	verdict := "failed"
	if c.Consensus == unstable {
		verdict = "is unstable"
	}
	return fmt.Sprintf("the question's calibration %s: %d of %d judges gave the oracle full marks (%s)",
		verdict, countFullMarks(c.Judgments), len(c.Judgments), excerpt.Clip(c.objections(q)[0], 300))
}
