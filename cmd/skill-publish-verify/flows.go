package main

import (
	"context"
	"io"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/fidelity/dataset"
	"skill-publish-verify/internal/fidelity/eval"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/trial/check"
	"skill-publish-verify/internal/trial/gate"
	"skill-publish-verify/internal/verify/details"
	"skill-publish-verify/internal/verify/suite"
	"skill-publish-verify/nodes"
)

// flows has a runner for each flow that can be resumed, by the flow's name.
var flows = map[string]runner{
	nodes.FlowName:          runnerOf(nodes.Run, printResult),
	suite.FlowName:          runSuite,
	suite.SmokeFlowName:     runSuite,
	check.FlowName:          runnerOf(check.Run, printCheck),
	gate.FlowName:           runnerOf(gate.Run, printGate),
	dataset.BuildFlow:       runnerOf(dataset.Run, report.Dataset),
	dataset.RecalibrateFlow: runnerOf(dataset.Run, report.Dataset),
	eval.BaselineFlow:       runnerOf(eval.Run, report.Evaluation),
	eval.RunFlow:            runnerOf(eval.Run, report.Evaluation),
}

// describers say what a job is about, which package flow cannot know.
var describers = map[string]func(*contract.JobStatus){
	nodes.FlowName:      nodes.Describe,
	suite.SmokeFlowName: suite.DescribeSmoke,
	check.FlowName:      check.Describe,
	eval.RunFlow:        eval.Describe,
}

// runner runs a job as far as it goes.
type runner func(context.Context, *flow.Job) outcome

// outcome is where a job got to: a suspension, or else data, an error or both.
type outcome struct {
	suspension *flow.Suspension
	data       any
	// text prints the data for people.
	text func(io.Writer) error
	err  error
}

// runnerOf makes a runner from a flow's Run and the function that prints its data for people.
func runnerOf[T any](
	run func(context.Context, *flow.Job) (*T, *flow.Suspension, error),
	text func(io.Writer, T) error,
) runner {
	return func(ctx context.Context, job *flow.Job) outcome {
		data, suspension, err := run(ctx, job)
		if data == nil {
			return outcome{suspension: suspension, err: err}
		}
		return outcome{data: data, text: func(w io.Writer) error { return text(w, *data) }, err: err}
	}
}

func runSuite(ctx context.Context, job *flow.Job) outcome {
	results, err := suite.Run(ctx, job)
	if results == nil {
		return outcome{err: err}
	}
	return outcome{data: results.Data(), text: results.Text, err: err}
}

func printResult(w io.Writer, r contract.Result) error {
	d, _ := details.Load(&r) // it has the result's own findings even if it fails
	return report.Result(w, &r, d)
}
func printCheck(w io.Writer, c contract.Check) error { return report.Check(c).Text(w) }
func printGate(w io.Writer, g contract.Gate) error   { return report.Gate(g).Text(w) }

// runJob runs a job of any flow as far as it goes.
func runJob(ctx context.Context, job *flow.Job) outcome {
	run, ok := flows[job.Flow()]
	if !ok {
		return outcome{err: contract.Errorf(contract.CodeResume,
			"%s is a %s job, which cannot be resumed; run that command again, and remove the job with: %s clean",
			job.Dir(), job.Flow(), contract.Tool)}
	}
	return run(ctx, job)
}
