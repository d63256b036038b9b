package main

import (
	"cmp"
	"context"
	"io"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/disk"
	"skill-publish-verify/internal/report"
)

type statusCmd struct {
	Job     string `arg:"" optional:"" name:"JOB_DIR" help:"One job; by default all in the work root."`
	WorkDir string `placeholder:"DIR" help:"List the jobs of dataset and eval that are kept there, such as .work."`
	JSON    bool   `help:"Print an envelope."`
}

func (s *statusCmd) Run(ctx context.Context, out *console) error {
	out.json = s.JSON
	jobs, err := s.jobs(ctx, out)
	if err != nil {
		return err
	}
	return out.conclude(contract.Status{Jobs: jobs}, nil, func(w io.Writer) error { return report.Jobs(w, jobs, time.Now()) })
}

func (s *statusCmd) jobs(ctx context.Context, out *console) ([]contract.JobStatus, error) {
	if s.Job != "" {
		job, err := flow.Status(disk.ExpandHome(s.Job))
		return []contract.JobStatus{job}, err
	}
	out.root = cmp.Or(s.WorkDir, out.root)
	root, err := out.workRoot()
	if err != nil {
		return nil, err
	}
	return flow.List(ctx, root)
}
