package eval

import (
	"context"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent/batch"
	"skill-publish-verify/internal/fidelity/store"
	"skill-publish-verify/internal/sys/self"
)

// publishBaseline is the last node of a baseline.
func publishBaseline(_ context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	set, err := s.loadDataset()
	if err != nil {
		return nil, err
	}
	sheet, err := loadAnswerSheet(job)
	if err != nil {
		return nil, err
	}
	r := &results{manifest: s.Manifest, answers: sheet.Answers, judgments: sheet.Judgments}
	r.summarize(set)
	return nil, s.publish(job, store.Baseline, r, sheet.Caveats)
}

// diagnoseAndPublish is the last node of a run. The run includes its baseline's answers, so that it can be read alone.
func diagnoseAndPublish(ctx context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	baseline, err := loadResults(s.Baseline, store.Baseline)
	if err != nil {
		return nil, store.NeededError(s.Manifest.BaselineID, err)
	}
	set, err := s.loadDataset()
	if err != nil {
		return nil, err
	}
	sheet, err := loadAnswerSheet(job)
	if err != nil {
		return nil, err
	}
	r := &results{
		manifest:  s.Manifest,
		answers:   slices.Concat(baseline.answers, sheet.Answers),
		judgments: slices.Concat(baseline.judgments, sheet.Judgments),
	}
	r.summarize(set)
	return s.RunBatch(ctx, job, set.Documents, func(b *batch.Batch) error {
		if err := r.diagnose(ctx, b, set, skillCopyDir(job)); err != nil {
			return err
		}
		if err := s.publish(job, store.Run, r, slices.Concat(sheet.Caveats, s.skillNotes(ctx))); err != nil {
			return err
		}
		s.Result.ReportCmd = self.Command("eval", "report", "--run", r.dir, "--dataset", s.Eval.Dataset)
		return nil
	})
}

// publish writes r, and describes it in the job's result, with notes after its own.
func (s *state) publish(job *flow.Job, kind store.Kind, r *results, notes []string) error {
	use, err := s.AgentUse(job)
	if err != nil {
		return err
	}
	if err := r.publish(s.OutputDir(job), kind); err != nil {
		return err
	}
	s.Result = contract.Evaluation{
		ID:         r.manifest.ID,
		Path:       r.dir,
		DatasetID:  r.manifest.DatasetID,
		BaselineID: r.manifest.BaselineID,
		Questions:  len(r.summary.Questions),
		Trials:     r.manifest.Trials,
		Scores:     r.summary.Scores,
		Uplift:     r.summary.Uplift,
		Lost:       r.diagnoses,
		Notes:      slices.Concat(r.notes(), notes),
		Agent:      use,
	}
	return nil
}
