package main

import (
	"context"
	"fmt"
	"io"

	"skill-publish-verify/flow"
	"skill-publish-verify/internal/fidelity/dataset"
	"skill-publish-verify/internal/fidelity/keptjob"
	"skill-publish-verify/internal/report"
)

type datasetCmd struct {
	Build       datasetBuildCmd       `cmd:"" help:"Turn Markdown documents into calibrated questions."`
	Verify      datasetVerifyCmd      `cmd:"" help:"Check every byte and every quote of a dataset, with no model."`
	Recalibrate datasetRecalibrateCmd `cmd:"" help:"Calibrate a dataset's questions anew, for another agent, model or judge."`
}

type datasetBuildCmd struct {
	Corpus      string `placeholder:"PATH" help:"A Markdown file, or a folder of them."`
	OutputDir   string `default:"datasets" placeholder:"DIR" help:"Where to publish; by default datasets."`
	MaxPasses   int    `default:"12" placeholder:"N" help:"How often a section may be read for new knowledge; by default 12."`
	MaxRewrites int    `default:"3" placeholder:"N" help:"How often a question that fails its calibration is rewritten; by default 3."`
	keptFlags   `embed:""`
}

func (d *datasetBuildCmd) Run(ctx context.Context, out *console) error {
	return d.begin(ctx, out, keptCommand{
		flow:      dataset.BuildFlow,
		outputDir: d.OutputDir,
		required:  map[string]string{"--corpus": d.Corpus},
		start: func(o keptjob.Options) (*flow.Job, error) {
			return dataset.StartBuild(ctx, o, dataset.BuildOptions{
				Corpus:      absolute(d.Corpus),
				MaxPasses:   d.MaxPasses,
				MaxRewrites: d.MaxRewrites,
			})
		},
	})
}

type datasetRecalibrateCmd struct {
	Dataset   string `placeholder:"DIR" help:"The dataset, which is left as it is."`
	OutputDir string `default:"datasets" placeholder:"DIR" help:"Where to publish the new one; by default datasets."`
	keptFlags `embed:""`
}

func (d *datasetRecalibrateCmd) Run(ctx context.Context, out *console) error {
	return d.begin(ctx, out, keptCommand{
		flow:      dataset.RecalibrateFlow,
		outputDir: d.OutputDir,
		required:  map[string]string{"--dataset": d.Dataset},
		start: func(o keptjob.Options) (*flow.Job, error) {
			return dataset.StartRecalibration(ctx, o, d.Dataset)
		},
	})
}

type datasetVerifyCmd struct {
	Dataset string `required:"" placeholder:"DIR" help:"The dataset."`
	JSON    bool   `help:"Print an envelope."`
}

func (d *datasetVerifyCmd) Run(out *console) error {
	out.json = d.JSON
	set, err := dataset.Load(d.Dataset)
	if err != nil {
		return err
	}
	summary := set.Summary()
	return out.conclude(summary, nil, func(w io.Writer) error {
		fmt.Fprintln(w, "The dataset is intact, and each question traces to its source.")
		for _, note := range summary.Notes {
			fmt.Fprintln(w, "note:", note)
		}
		return report.Dataset(w, summary)
	})
}
