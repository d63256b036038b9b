package main

import (
	"context"
	"io"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/fidelity/skillfid"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/sys/disk"
)

type statusCmd struct {
	Job     string `arg:"" optional:"" name:"JOB_DIR" help:"One job; by default all in the work root, and the unfinished ones in .work."`
	WorkDir string `placeholder:"DIR" help:"List the jobs of dataset and eval that are kept there, such as .work."`
	JSON    bool   `help:"Print an envelope."`
}

func (s *statusCmd) Run(ctx context.Context, out *console) error {
	out.json = s.JSON
	warnOfSkillfidJobs(out, s.WorkDir)
	jobs, err := s.jobs(ctx, out)
	if err != nil {
		return err
	}
	for i, job := range jobs {
		if describe := describers[job.Flow]; describe != nil {
			describe(&jobs[i])
		}
	}
	text := func(w io.Writer) error { return report.Jobs(w, jobs, time.Now()) }
	return out.conclude(contract.Status{Jobs: jobs}, nil, text)
}

// warnOfSkillfidJobs says why a --work-dir that skillfid has used may seem empty.
func warnOfSkillfidJobs(out *console, workDir string) {
	if workDir == "" {
		return
	}
	if theirs, ok := skillfid.WorkDir(absolute(workDir)); ok {
		out.log.Warn().Msg(theirs.Explain())
	}
}

func (s *statusCmd) jobs(ctx context.Context, out *console) ([]contract.JobStatus, error) {
	if s.Job != "" {
		job, err := flow.Status(disk.ExpandHome(s.Job))
		return []contract.JobStatus{job}, err
	}
	if s.WorkDir != "" {
		return flow.List(ctx, disk.ExpandHome(s.WorkDir))
	}
	root, err := out.workRoot()
	if err != nil {
		return nil, err
	}
	jobs, err := flow.List(ctx, root)
	// An unfinished job that has cost money is the one that a user most wants to find.
	if disk.Exists(defaultWorkDir) && absolute(root) != absolute(defaultWorkDir) {
		kept, _ := flow.List(ctx, defaultWorkDir)
		for _, job := range kept {
			if job.State != contract.JobFinished {
				jobs = append(jobs, job)
			}
		}
	}
	return jobs, err
}
