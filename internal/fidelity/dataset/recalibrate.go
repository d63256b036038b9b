package dataset

import (
	"context"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent/batch"
	"skill-publish-verify/internal/fidelity/keptjob"
)

// RecalibrateFlow is what flow.Job.Flow returns for a recalibration. Calls are reused
// only within a flow, so a recalibration takes no answer or judgment from the build.
const RecalibrateFlow = "dataset_recalibrate"

type recalibrateState struct {
	keptjob.State
	Source   string           `json:"source"`
	SourceID string           `json:"source_id"`
	Result   contract.Dataset `json:"result"`
}

var recalibrateGraph = flow.Flow[recalibrateState]{
	Name:    RecalibrateFlow,
	Nodes:   []flow.Node[recalibrateState]{{Name: "calibrate", Run: recalibrateAndPublish}},
	Release: keptjob.Release[recalibrateState],
}

// StartRecalibration returns the locked job that calibrates the questions of the dataset in dir anew.
func StartRecalibration(ctx context.Context, o keptjob.Options, dir string) (*flow.Job, error) {
	source, err := Load(dir)
	if err != nil {
		return nil, err
	}
	shared, err := keptjob.NewState(ctx, o, source.Manifest.Settings, source.Dir)
	if err != nil {
		return nil, err
	}
	s := &recalibrateState{State: shared, Source: source.Dir, SourceID: source.Manifest.ID}
	return keptjob.Start(ctx, recalibrateGraph, s, s.SourceID)
}

func runRecalibration(ctx context.Context, job *flow.Job) (*contract.Dataset, *flow.Suspension, error) {
	const remedy = "A recalibration changes no question; " +
		"build a new dataset with this agent, or use another --judge-model"
	s, suspension, err := recalibrateGraph.Run(ctx, job)
	if s == nil {
		return nil, suspension, err
	}
	return &s.Result, nil, unsettledError(s.Result.Unsettled, remedy)
}

func recalibrateAndPublish(ctx context.Context, job *flow.Job, s *recalibrateState) (*flow.Suspension, error) {
	set, err := Reload(s.Source, s.SourceID)
	if err != nil {
		return nil, err
	}
	// From here on, set is the new dataset, which is not yet published.
	set.Manifest = Manifest{SourceID: s.SourceID}
	set.Dir = ""
	return s.RunBatch(ctx, job, set.Documents, func(b *batch.Batch) error {
		unsettled, err := set.recalibrate(ctx, b)
		if err != nil {
			return err
		}
		s.Result, err = conclude(job, &s.State, set, unsettled)
		if err != nil {
			return err
		}
		s.Result.Agent = new(b.Use())
		return nil
	})
}

// recalibrate replaces the dataset's calibrations, and returns the questions that do not pass.
func (d *Dataset) recalibrate(ctx context.Context, b *batch.Batch) ([]contract.Unsettled, error) {
	sections := d.Sections()
	d.Calibrations = make([]Calibration, len(d.Questions))
	announceCalibration(ctx, b, len(d.Questions))
	err := b.Each(len(d.Questions), func(u *batch.Unit, i int) (err error) {
		q := d.Questions[i]
		request := calibrationRequest{section: sections[q.SectionID], question: q, sourceID: d.Manifest.SourceID}
		d.Calibrations[i], err = calibrate(ctx, u, request)
		return err
	})
	if err != nil {
		return nil, err
	}
	var unsettled []contract.Unsettled
	for i, q := range d.Questions {
		if c := d.Calibrations[i]; c.Consensus != passed {
			unsettled = append(unsettled, unsettledQuestion(sections[q.SectionID], q, c.describeFailure(q)))
		}
	}
	return unsettled, nil
}
