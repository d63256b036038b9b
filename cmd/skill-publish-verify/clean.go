package main

import (
	"cmp"
	"context"
	"io"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/report"
)

type cleanCmd struct {
	OlderThan duration `default:"24h" placeholder:"AGE" help:"Remove jobs that have been idle for this long: 0, 90m, 7d; by default 24h."`
	Finished  bool     `help:"Remove finished jobs too, with their reports and artifacts."`
	WorkDir   string   `placeholder:"DIR" help:"Remove jobs of dataset and eval from there, and with them the calls that could be reused."`
	DryRun    bool     `help:"Only list what would be removed."`
	JSON      bool     `help:"Print an envelope."`
}

func (c *cleanCmd) Run(ctx context.Context, out *console) error {
	out.json, out.root = c.JSON, cmp.Or(c.WorkDir, out.root)
	root, err := out.workRoot()
	if err != nil {
		return err
	}
	jobs, err := flow.List(ctx, root)
	if err != nil {
		return err
	}
	cleaned, recent := contract.Cleaned{DryRun: c.DryRun}, 0
	for _, job := range jobs {
		if !c.selects(job) {
			continue
		}
		if time.Since(job.UpdatedAt) < time.Duration(c.OlderThan) {
			recent++
			continue
		}
		if !c.DryRun {
			if err := flow.Remove(ctx, job.WorkDir, func(dir string) { jobenv.LedgerIn(flow.PrivateDir(dir)).Reap() }); err != nil {
				out.log.Warn().Msgf("%s stays: %v", job.WorkDir, err)
				continue
			}
		}
		cleaned.Removed = append(cleaned.Removed, job.WorkDir)
	}
	if recent > 0 {
		out.log.Info().Msgf("%d stay for being too recent; --older-than 0 takes those too", recent)
	}
	if !c.DryRun {
		flow.Sweep(root)
	}
	return out.conclude(cleaned, nil, func(w io.Writer) error { return report.Cleaned(w, cleaned) })
}

// selects reports whether a job is in a state to be removed.
func (c *cleanCmd) selects(job contract.JobStatus) bool {
	switch {
	case job.State == contract.JobRunning, job.State == contract.JobFinished && !c.Finished:
		return false
	case job.State == contract.JobWaiting && jobenv.LedgerIn(flow.PrivateDir(job.WorkDir)).Busy():
		return false // an agent's command is at work in it
	default:
		return true
	}
}
