package dataset

import (
	"context"
	"fmt"
	"slices"

	"skill-publish-verify/internal/agent/batch"
)

// settled is what became of one drafted question.
type settled struct {
	questions    []Question
	calibrations []Calibration
	rejected     []Rejected
	// unsettled has a question's text and why it was given up.
	unsettled [][2]string
}

// settle calibrates a question, and has it rewritten if it does not stand.
func (s *buildState) settle(ctx context.Context, u *batch.Unit, p *part, q Question, rewrites int) (out settled, err error) {
	c, err := calibrate(ctx, u, p.Section, q, rewrites, "")
	switch {
	case err != nil:
		return out, err
	case c.Consensus == stands:
		return settled{questions: []Question{q}, calibrations: []Calibration{c}}, nil
	case rewrites >= s.Build.MaxRewrites:
		return settled{unsettled: [][2]string{{q.Question, fmt.Sprintf("after %d rewrites, %s", rewrites, c.failure(q))}}}, nil
	}
	items := slices.DeleteFunc(slices.Clone(p.Items), func(item Item) bool { return !slices.Contains(q.ItemIDs(), item.ID) })
	successors, left, err := writeQuestions(ctx, u, p.Section, p.Items, items, &critique{q.Wording, c.Answer, c.reasons(q)}, rewrites)
	if err != nil {
		return out, err
	}
	if out.rejected = []Rejected{{q, c}}; len(left) > 0 {
		out.unsettled = [][2]string{{q.Question, uncovered(left)}}
	}
	results := make([]settled, len(successors))
	err = u.Parallel(len(successors), func(i int) (err error) {
		results[i], err = s.settle(ctx, u, p, successors[i], rewrites+1)
		return err
	})
	for _, r := range results {
		out = settled{append(out.questions, r.questions...), append(out.calibrations, r.calibrations...), append(out.rejected, r.rejected...), append(out.unsettled, r.unsettled...)}
	}
	return out, err
}
