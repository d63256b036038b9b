package dataset

import (
	"context"
	"fmt"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent/batch"
	"skill-publish-verify/internal/fidelity/study"
)

// RecalibrateFlow is what flow.Job.Flow returns for a recalibration. Being
// a flow of its own, it reuses no answer or judgment of the build.
const RecalibrateFlow = "dataset_recalibrate"

type recalibrateState struct {
	study.Job
	Source   string           `json:"source"`
	SourceID string           `json:"source_id"`
	Result   contract.Dataset `json:"result"`
}

var recalibrateGraph = flow.Flow[recalibrateState]{
	Name:    RecalibrateFlow,
	Nodes:   []flow.Node[recalibrateState]{{Name: "calibrate", Run: recalibrate}},
	Release: study.Release[recalibrateState],
}

// StartRecalibration returns the locked job that calibrates the questions of the dataset in dir anew.
func StartRecalibration(ctx context.Context, o study.Options, dir string) (*flow.Job, error) {
	source, err := Load(dir)
	if err != nil {
		return nil, err
	}
	s := &recalibrateState{Source: source.Dir, SourceID: source.Manifest.ID}
	if s.Job, err = study.New(ctx, o, source.Manifest.Settings, source.Dir); err != nil {
		return nil, err
	}
	return study.Start(ctx, recalibrateGraph, s, s.SourceID)
}

func runRecalibration(ctx context.Context, job *flow.Job) (*contract.Dataset, *flow.Suspension, error) {
	s, suspension, err := recalibrateGraph.Run(ctx, job)
	if s == nil {
		return nil, suspension, err
	}
	return &s.Result, nil, notSettled(s.Result, "A recalibration changes no question; build a new dataset with this agent, or use another --judge-model")
}

func recalibrate(ctx context.Context, job *flow.Job, s *recalibrateState) (*flow.Suspension, error) {
	set, err := Reload(s.Source, s.SourceID)
	if err != nil {
		return nil, err
	}
	set.Manifest, set.Dir, set.Calibrations = Manifest{SourceID: s.SourceID}, "", make([]Calibration, len(set.Questions))
	sections := set.Sections()
	return s.RunBatch(ctx, job, set.Documents, func(b *batch.Batch) error {
		b.Announce(ctx, fmt.Sprintf("at least %d calls for %d questions", (1+firstPanel)*len(set.Questions), len(set.Questions)))
		if err := b.Each(len(set.Questions), func(u *batch.Unit, i int) (err error) {
			q := set.Questions[i]
			set.Calibrations[i], err = calibrate(ctx, u, sections[q.SectionID], q, 0, s.SourceID)
			return err
		}); err != nil {
			return err
		}
		var unsettled []contract.Unsettled
		for i, q := range set.Questions {
			if c, section := set.Calibrations[i], sections[q.SectionID]; c.Consensus != stands {
				unsettled = append(unsettled, contract.Unsettled{File: section.Document, Heading: section.Heading, Line: section.Line, Question: q.Question, Reason: c.failure(q)})
			}
		}
		s.Result, err = conclude(set, unsettled, s.Settings, s.OutputDir(job), b)
		return err
	})
}
