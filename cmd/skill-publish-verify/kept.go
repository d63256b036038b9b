package main

import (
	"context"
	"maps"
	"slices"

	"github.com/alecthomas/kong"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/fidelity/keptjob"
	"skill-publish-verify/internal/fidelity/skillfid"
)

// keptFlags are those of the commands whose jobs are kept, so that their calls can be reused.
type keptFlags struct {
	WorkDir     string     `default:"${work_dir}" placeholder:"DIR" help:"Where the job is kept; by default .work."`
	Fresh       bool       `help:"Reuse no call of an earlier job. Those jobs stay."`
	Resume      resumeFlag `placeholder:"[JOB_DIR]" help:"Continue that job, with the options that it began with. With no JOB_DIR, continue the same command's unfinished job, which is the default."`
	sandboxFlag `embed:""`
	JSON        bool `help:"Print an envelope."`

	agentFlags `embed:"" group:"The agent:" set:"concurrency=10"`
}

// resumeFlag is --resume, whose value may be left out.
type resumeFlag struct {
	job  string
	bare bool
}

// Decode takes the next word unless it is a flag. These commands have no arguments that it could be.
func (r *resumeFlag) Decode(ctx *kong.DecodeContext) error {
	if !ctx.Scan.Peek().IsValue() {
		r.bare = true
		return nil
	}
	return ctx.Scan.PopValueInto("job", &r.job)
}

// keptCommand is what keptFlags.begin needs to know of a command.
type keptCommand struct {
	flow      string
	outputDir string
	// required has the values of the flags that a new job needs, by name.
	required map[string]string
	// start returns the unfinished job that has the same work, or else a new one.
	start func(keptjob.Options) (*flow.Job, error)
}

// begin runs the job that --resume means, or else the one that the command starts.
func (f keptFlags) begin(ctx context.Context, out *console, c keptCommand) error {
	out.json = f.JSON
	who, err := f.options()
	if err != nil {
		return err
	}
	if f.Resume.bare && f.Fresh {
		return contract.Errorf(contract.CodeUsage,
			"--resume carries a job on, and --fresh starts over; give one of them")
	}
	return out.begin(ctx, false, func(root string) (*flow.Job, error) {
		dir, err := f.jobToResume(ctx, c)
		if err != nil {
			return nil, err
		}
		if dir != "" {
			return reopen(ctx, dir, who.AgentLimits)
		}
		if err := checkRequired(c.required); err != nil {
			return nil, err
		}
		if theirs, ok := skillfid.WorkDir(absolute(f.WorkDir)); ok {
			out.log.Warn().Msgf("no call of skillfid's is reused: %s", theirs.Explain())
		}
		return c.start(keptjob.Options{
			WorkDir:   absolute(f.WorkDir),
			WorkRoot:  absolute(root),
			OutputDir: absolute(c.outputDir),
			Fresh:     f.Fresh,
			Agent:     who,
			Sandbox:   f.Sandbox,
		})
	})
}

// jobToResume returns the job that --resume names. A bare one, in a command that does not say
// what to work on, means that command's latest unfinished job. Otherwise the result is blank.
func (f keptFlags) jobToResume(ctx context.Context, c keptCommand) (string, error) {
	if f.Resume.job != "" {
		if theirs, ok := skillfid.Identify(absolute(f.Resume.job)); ok {
			return "", contract.Errorf(contract.CodeResume, "%s", theirs.Explain())
		}
		return f.Resume.job, nil
	}
	isGiven := func(value string) bool { return value != "" }
	if !f.Resume.bare || slices.ContainsFunc(slices.Collect(maps.Values(c.required)), isGiven) {
		return "", nil
	}
	jobs, err := flow.List(ctx, absolute(f.WorkDir))
	if err != nil {
		return "", err
	}
	jobs = slices.DeleteFunc(jobs, func(job contract.JobStatus) bool {
		return job.Flow != c.flow || job.State == contract.JobFinished
	})
	if len(jobs) > 0 {
		byAge := func(a, b contract.JobStatus) int { return a.UpdatedAt.Compare(b.UpdatedAt) }
		return slices.MaxFunc(jobs, byAge).WorkDir, nil
	}
	if theirs, ok := skillfid.WorkDir(absolute(f.WorkDir)); ok {
		return "", contract.Errorf(contract.CodeResume, "%s", theirs.Explain())
	}
	return "", contract.Errorf(contract.CodeResume,
		"%s has no unfinished job of this command; give the --work-dir that it began with, or the whole command",
		f.WorkDir)
}
