package main

import (
	"context"
	"fmt"
	"io"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/fidelity/eval"
	"skill-publish-verify/internal/fidelity/keptjob"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/sys/tty"
)

type evalCmd struct {
	Baseline evalBaselineCmd `cmd:"" help:"Measure what an agent answers with no skill."`
	Run      evalRunCmd      `cmd:"" help:"Measure what an agent answers with a skill, and diagnose what it misses."`
	Report   evalReportCmd   `cmd:"" help:"Write a run's page, with no model."`
	Compare  evalCompareCmd  `cmd:"" help:"Compare two runs, question by question."`
}

type evalFlags struct {
	Dataset string `placeholder:"DIR" help:"The dataset."`
	Trials  int    `default:"3" placeholder:"N" help:"How often each question is answered; by default 3."`
}

type evalBaselineCmd struct {
	evalFlags `embed:""`
	OutputDir string `default:"baselines" placeholder:"DIR" help:"Where to publish; by default baselines."`
	keptFlags `embed:""`
}

func (e *evalBaselineCmd) Run(ctx context.Context, out *console) error {
	return e.begin(ctx, out, keptCommand{
		flow:      eval.BaselineFlow,
		outputDir: e.OutputDir,
		required:  map[string]string{"--dataset": e.Dataset},
		start: func(o keptjob.Options) (*flow.Job, error) {
			return eval.StartBaseline(ctx, o, eval.Options{Dataset: absolute(e.Dataset), Trials: e.Trials})
		},
	})
}

type evalRunCmd struct {
	evalFlags       `embed:""`
	Skill           string   `placeholder:"DIR" help:"The skill: its folder, an archive or a git URL."`
	SkillInvocation string   `enum:"auto,explicit" default:"auto" placeholder:"MODE" help:"auto (the agent has to turn to the skill by itself) or explicit (it is told to)."`
	BaselineDir     string   `default:"baselines" placeholder:"DIR" help:"Where to look for the latest compatible baseline; by default baselines."`
	OutputDir       string   `default:"runs" placeholder:"DIR" help:"Where to publish; by default runs."`
	FailUnder       *float64 `placeholder:"SCORE" help:"Exit 1 with not_passed if the skill scores below this, from 0 to 1."`
	keptFlags       `embed:""`
}

func (e *evalRunCmd) Run(ctx context.Context, out *console) error {
	return e.begin(ctx, out, keptCommand{
		flow:      eval.RunFlow,
		outputDir: e.OutputDir,
		required:  map[string]string{"--dataset": e.Dataset, "--skill": e.Skill},
		start: func(o keptjob.Options) (*flow.Job, error) {
			return eval.StartRun(ctx, o, eval.Options{
				Dataset:     absolute(e.Dataset),
				Trials:      e.Trials,
				Skill:       e.Skill,
				Invocation:  e.SkillInvocation,
				BaselineDir: absolute(e.BaselineDir),
				FailUnder:   e.FailUnder,
			})
		},
	})
}

type evalReportCmd struct {
	RunDir  string `name:"run" required:"" placeholder:"DIR" help:"The run."`
	Dataset string `placeholder:"DIR" help:"Its dataset; by default it is looked for in datasets."`
	Title   string `placeholder:"TEXT" help:"The page's title; by default the skill's name."`
	Output  string `short:"o" aliases:"html" placeholder:"FILE" help:"Where to write it (also --html); by default report.html in the run."`
	JSON    bool   `help:"Print an envelope."`
}

func (e *evalReportCmd) Run(out *console) error {
	out.json = e.JSON
	path, err := eval.WritePage(eval.PageOptions{
		Run:     e.RunDir,
		Dataset: e.Dataset,
		Title:   e.Title,
		Output:  absolute(e.Output),
	})
	if err != nil {
		return err
	}
	return out.conclude(contract.WrittenReport{Path: path}, nil, func(w io.Writer) error {
		_, err := fmt.Fprintln(w, tty.Line(path))
		return err
	})
}

type evalCompareCmd struct {
	First  string `arg:"" name:"RUN" help:"The run to compare against."`
	Second string `arg:"" name:"OTHER" help:"The run whose difference from it is given."`
	JSON   bool   `help:"Print an envelope."`
}

func (e *evalCompareCmd) Run(out *console) error {
	out.json = e.JSON
	comparison, err := eval.Compare(e.First, e.Second)
	if err != nil {
		return err
	}
	return out.conclude(comparison, nil, func(w io.Writer) error { return report.Comparison(w, *comparison) })
}
