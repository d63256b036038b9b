package main

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/fidelity/dataset"
	"skill-publish-verify/internal/fidelity/eval"
	"skill-publish-verify/internal/fidelity/skillfid"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/sys/disk"
)

// operationCmd is status under skillfid's name for it.
type operationCmd struct {
	Status operationStatusCmd `cmd:"" help:"List the jobs of dataset and eval, or show one. It changes nothing."`
}

type operationStatusCmd struct {
	WorkDir     string `default:"${work_dir}" placeholder:"DIR" help:"Where the jobs are kept; by default .work."`
	OperationID string `placeholder:"ID" help:"One job: its directory, or that directory's name."`
	JSON        bool   `help:"Print an envelope."`
}

// skillfidWorkDirs has the flow that skillfid keeps in each folder of .work by default. Ours all go in .work itself.
var skillfidWorkDirs = map[string]string{
	"dataset":     dataset.BuildFlow,
	"recalibrate": dataset.RecalibrateFlow,
	"baseline":    eval.BaselineFlow,
	"eval":        eval.RunFlow,
}

func (o *operationStatusCmd) Run(ctx context.Context, out *console) error {
	out.json = o.JSON
	dir := absolute(o.WorkDir)
	jobs, err := listOperations(ctx, dir)
	if err != nil {
		return err
	}
	if o.OperationID != "" {
		jobs = slices.DeleteFunc(jobs, func(job contract.JobStatus) bool {
			return filepath.Base(job.WorkDir) != filepath.Base(o.OperationID)
		})
	}
	theirs, hasJournal := skillfid.WorkDir(dir)
	switch {
	case hasJournal && len(jobs) == 0:
		return contract.Errorf(contract.CodeInput, "%s", theirs.Explain())
	case hasJournal:
		out.log.Warn().Msg(theirs.Explain())
	case len(jobs) == 0 && o.OperationID != "":
		return contract.Errorf(contract.CodeInput,
			"%s has no job %s; leave out --operation-id to list those that it has", o.WorkDir, o.OperationID)
	}
	text := func(w io.Writer) error { return report.Jobs(w, jobs, time.Now()) }
	return out.conclude(contract.Status{Jobs: jobs}, nil, text)
}

// listOperations lists the jobs in dir. If it has none and is one of skillfid's
// defaults, such as .work/eval, it lists that command's jobs in our default.
func listOperations(ctx context.Context, dir string) ([]contract.JobStatus, error) {
	if disk.Exists(dir) && !disk.IsDir(dir) {
		return nil, contract.Errorf(contract.CodeInput, "%s is a file; give --work-dir the directory of the jobs", dir)
	}
	jobs, err := flow.List(ctx, dir)
	name, isDefault := skillfidWorkDirs[filepath.Base(dir)]
	if err != nil || len(jobs) > 0 || !isDefault || filepath.Base(filepath.Dir(dir)) != defaultWorkDir {
		return jobs, err
	}
	jobs, err = flow.List(ctx, filepath.Dir(dir))
	return slices.DeleteFunc(jobs, func(job contract.JobStatus) bool { return job.Flow != name }), err
}
