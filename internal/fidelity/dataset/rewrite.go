package dataset

import (
	"context"
	"fmt"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/agent/batch"
)

// outcome is what became of some drafted questions, and of those that were written to replace them.
type outcome struct {
	passed    []calibrated
	rejected  []Rejected
	unsettled []contract.Unsettled
}

type calibrated struct {
	question    Question
	calibration Calibration
}

func (o *outcome) merge(other outcome) {
	o.passed = append(o.passed, other.passed...)
	o.rejected = append(o.rejected, other.rejected...)
	o.unsettled = append(o.unsettled, other.unsettled...)
}

// settleAll settles the questions of all drafts side by side, and sets each draft's outcome.
func settleAll(ctx context.Context, b *batch.Batch, drafts []draft, maxRewrites int) error {
	type entry struct {
		draft    *draft
		question Question
		outcome  outcome
	}
	var entries []entry
	for i := range drafts {
		for _, q := range drafts[i].Questions {
			entries = append(entries, entry{draft: &drafts[i], question: q})
		}
	}
	announceCalibration(ctx, b, len(entries))
	err := b.Each(len(entries), func(u *batch.Unit, i int) (err error) {
		e := &entries[i]
		e.outcome, err = e.draft.settle(ctx, u, e.question, 0, maxRewrites)
		return err
	})
	if err != nil {
		return err
	}
	for _, e := range entries {
		e.draft.outcome.merge(e.outcome)
	}
	return nil
}

// settle calibrates a question that is the result of so many rewrites.
// If it does not pass, settle has it rewritten, and settles the replacements in turn.
func (d *draft) settle(ctx context.Context, u *batch.Unit, q Question, rewrites, maxRewrites int) (outcome, error) {
	c, err := calibrate(ctx, u, calibrationRequest{section: d.section, question: q, rewrites: rewrites})
	if err != nil {
		return outcome{}, err
	}
	if c.Consensus == passed {
		return outcome{passed: []calibrated{{q, c}}}, nil
	}
	if rewrites >= maxRewrites {
		reason := fmt.Sprintf("after %d rewrites, %s", rewrites, c.describeFailure(q))
		return outcome{unsettled: []contract.Unsettled{unsettledQuestion(d.section, q, reason)}}, nil
	}

	replacements, uncovered, err := d.rewrite(ctx, u, q, c)
	if err != nil {
		return outcome{}, err
	}
	outcomes := make([]outcome, len(replacements))
	err = u.Parallel(len(replacements), func(i int) (err error) {
		outcomes[i], err = d.settle(ctx, u, replacements[i], rewrites+1, maxRewrites)
		return err
	})
	if err != nil {
		return outcome{}, err
	}
	total := outcome{rejected: []Rejected{{Question: q, Calibration: c}}}
	if len(uncovered) > 0 {
		total.unsettled = append(total.unsettled, unsettledQuestion(d.section, q, describeUncovered(uncovered)))
	}
	for _, o := range outcomes {
		total.merge(o)
	}
	return total, nil
}

// rewrite has new questions written on the items of one that did not pass. It returns what writeQuestions does.
func (d *draft) rewrite(ctx context.Context, u *batch.Unit, q Question, c Calibration) ([]Question, []Item, error) {
	items := slices.DeleteFunc(slices.Clone(d.Items), func(item Item) bool { return !q.needs(item) })
	rejected := &critique{Wording: q.Wording, Answer: c.Answer, Reasons: c.objections(q), rewrites: c.Rewrites}
	return d.writeQuestions(ctx, u, items, rejected)
}
