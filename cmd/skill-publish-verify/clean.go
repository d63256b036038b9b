package main

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/skill/source"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/verify/submission"
)

type cleanCmd struct {
	OlderThan duration `default:"24h" placeholder:"AGE" help:"Remove jobs that have been idle for this long: 0, 90m, 7d; by default 24h."`
	Finished  bool     `help:"Remove finished jobs too, with their reports and artifacts."`
	WorkDir   string   `placeholder:"DIR" help:"Remove jobs of dataset and eval from there, and with them the calls that could be reused."`
	DryRun    bool     `help:"Only list what would be removed."`
	JSON      bool     `help:"Print an envelope."`
}

func (c *cleanCmd) Run(ctx context.Context, out *console) error {
	out.json = c.JSON
	warnOfSkillfidJobs(out, c.WorkDir)
	out.root = cmp.Or(c.WorkDir, out.root)
	root, err := out.workRoot()
	if err != nil {
		return err
	}
	jobs, err := flow.List(ctx, root)
	if err != nil {
		return err
	}
	cleaned := contract.Cleaned{DryRun: c.DryRun}
	recent := 0
	for _, job := range jobs {
		if !c.selects(job) {
			continue
		}
		if time.Since(job.UpdatedAt) < time.Duration(c.OlderThan) {
			recent++
			continue
		}
		if !c.DryRun {
			if err := flow.Remove(ctx, job.WorkDir, reap); err != nil {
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
		source.Sweep(root)
	}
	return out.conclude(cleaned, nil, func(w io.Writer) error { return report.Cleaned(w, cleaned) })
}

// reap ends the processes that the job in dir left running.
func reap(dir string) { jobenv.LedgerIn(flow.PrivateDir(dir)).Reap() }

// busy reports whether an agent's command is running in the job in dir.
func busy(dir string) bool { return jobenv.LedgerIn(flow.PrivateDir(dir)).Busy() }

// selects reports whether a job is in a state to be removed.
func (c *cleanCmd) selects(job contract.JobStatus) bool {
	switch job.State {
	case contract.JobRunning:
		return false
	case contract.JobFinished:
		return c.Finished
	case contract.JobWaiting:
		return !busy(job.WorkDir)
	case contract.JobDamaged:
		// One with a report may have finished.
		return !busy(job.WorkDir) && (c.Finished || !disk.Exists(filepath.Join(job.WorkDir, submission.ReportFile)))
	default:
		return true
	}
}
