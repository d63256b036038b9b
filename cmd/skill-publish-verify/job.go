package main

import (
	"context"
	"errors"
	"io"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/fidelity/dataset"
	"skill-publish-verify/internal/fidelity/eval"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/trial/check"
	"skill-publish-verify/internal/trial/gate"
	"skill-publish-verify/internal/verify/suite"
	"skill-publish-verify/nodes"
)

// ending is where a job got to: a suspension, or a result, an error or both.
type ending struct {
	suspension *flow.Suspension
	data       any
	// text prints the data for people.
	text func(io.Writer) error
	err  error
}

// advance runs a job of any flow as far as it goes.
func advance(ctx context.Context, job *flow.Job) (e ending) {
	switch job.Flow() {
	case nodes.FlowName:
		var result *contract.Result
		if result, e.suspension, e.err = nodes.Run(ctx, job); result != nil {
			e.data, e.text = result, func(w io.Writer) error { return report.Result(w, result) }
		}
	case suite.FlowName:
		var cases *report.Cases
		if cases, e.err = suite.Run(ctx, job); cases != nil {
			e.data, e.text = cases.Suite, cases.Text
		}
	case check.FlowName:
		var result *contract.Check
		if result, e.suspension, e.err = check.Run(ctx, job); result != nil {
			e.data, e.text = result, report.Check(*result).Text
		}
	case gate.FlowName:
		var result *contract.Gate
		if result, e.suspension, e.err = gate.Run(ctx, job); result != nil {
			e.data, e.text = result, report.Gate(*result).Text
		}
	case dataset.BuildFlow, dataset.RecalibrateFlow:
		var result *contract.Dataset
		if result, e.suspension, e.err = dataset.Run(ctx, job); result != nil {
			e.data, e.text = result, func(w io.Writer) error { return report.Dataset(w, *result) }
		}
	case eval.BaselineFlow, eval.RunFlow:
		var result *contract.Evaluation
		if result, e.suspension, e.err = eval.Run(ctx, job); result != nil {
			e.data, e.text = result, func(w io.Writer) error { return report.Evaluation(w, *result) }
		}
	default:
		e.err = contract.Errorf(contract.CodeResume, "%s is a %s job, which cannot be resumed; run that command again, and remove the job with: %s clean", job.Dir(), job.Flow(), contract.Tool)
	}
	return e
}

// reopen locks an unfinished job, and gives it the limits that are set.
func reopen(ctx context.Context, dir string, limits contract.AgentLimits) (*flow.Job, error) {
	job, err := flow.Open(ctx, disk.ExpandHome(dir))
	if err != nil {
		return nil, err
	}
	if err := agent.Amend(job, limits); err != nil {
		_ = job.Close()
		return nil, err
	}
	return job, nil
}

// begin gets a job from start, which is given the work root, and carries it on.
func (c *console) begin(ctx context.Context, keep bool, start func(root string) (*flow.Job, error)) error {
	root, err := c.workRoot()
	if err != nil {
		return err
	}
	job, err := start(root)
	if err != nil {
		return err
	}
	return c.carryOn(ctx, job, keep, job.Flow() == nodes.FlowName)
}

// carryOn takes a locked job as far as it goes, prints where it got to, and closes it.
// With aside, people get their text on stderr while stdout has the envelope.
func (c *console) carryOn(ctx context.Context, job *flow.Job, keep, aside bool) error {
	defer job.Close()
	job.ShowProgress(c.progress)
	if keep {
		if err := job.Keep(); err != nil {
			return contract.Errorf(contract.CodeUnexpected, "cannot store --keep: %w; remove the cause, then run: %s --keep", err, job.ResumeCmd()).Retry()
		}
	}
	c.log.Info().Str("work_dir", job.Dir()).Msgf("job: %s", job.Dir())
	e := advance(ctx, job)
	if e.suspension != nil && e.err == nil {
		if err := c.line(e.suspension.Brief); err != nil {
			return err
		}
		c.log.Info().Msgf("waiting for an agent to follow the brief; then run: %s", job.ResumeCmd())
		return exitStatus(contract.ExitToAgent)
	}
	if c.progress.Close(); aside && c.json && e.text != nil && c.watched() {
		_ = e.text(c.stderr) // stdout has it too
	}
	err := c.conclude(e.data, e.err, e.text)
	// A result that could not be printed stays in the job, for a resume to print.
	if _, printed := errors.AsType[exitStatus](err); printed {
		if err := job.Finish(); err != nil {
			c.log.Warn().Msgf("cannot mark the job as finished: %v", err)
		}
	}
	return err
}
