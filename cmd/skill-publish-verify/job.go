package main

import (
	"context"
	"errors"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/skill/source"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/nodes"
)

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
	if err := source.Hold(ctx, flow.PrivateDir(job.Dir())); err != nil {
		_ = job.Close()
		return err
	}
	c.echo = job.Flow() == nodes.FlowName
	return c.carryOn(ctx, job, keep)
}

// carryOn takes a locked job as far as it goes, prints where it got to, and closes it.
func (c *console) carryOn(ctx context.Context, job *flow.Job, keep bool) error {
	defer job.Close()
	release := source.HeldBy(flow.PrivateDir(job.Dir()))
	defer release()
	if keep {
		if err := job.Keep(); err != nil {
			return contract.Errorf(contract.CodeUnexpected,
				"cannot store --keep: %w; remove the cause, then run: %s --keep", err, job.ResumeCmd()).Retry()
		}
	}
	c.log.Info().Str("work_dir", job.Dir()).Msgf("job: %s", job.Dir())
	job.ShowProgress(c.progress)
	end := runJob(ctx, job)
	if end.suspension != nil && end.err == nil {
		return c.handOff(end.suspension.Brief, job.ResumeCmd())
	}
	err := c.conclude(end.data, source.NamedError(ctx, end.err), end.text)
	// A result that could not be printed stays in the job, for a resume to print.
	if _, printed := errors.AsType[exitStatus](err); printed {
		if err := job.Finish(); err != nil {
			c.log.Warn().Msgf("cannot mark the job as finished: %v", err)
		}
		if status, err := flow.Status(job.Dir()); err == nil && status.State == contract.JobFinished {
			source.LetGo(flow.PrivateDir(job.Dir()))
		}
	}
	return err
}
