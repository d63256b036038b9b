package main

import (
	"context"
	"errors"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/disk"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/verdict"
	"skill-publish-verify/nodes"
)

type verifyCmd struct {
	Case   string `arg:"" optional:"" name:"CASE.json" help:"The case to verify."`
	Resume string `placeholder:"JOB_DIR" help:"Continue a job, with the options that it began with."`
	Schema bool   `help:"Print the JSON Schemas of all files and outputs."`
	Keep   bool   `help:"Keep the whole job directory at the end. Remembered once given."`
	JSON   bool   `hidden:"" help:"Changes nothing: the four steps always print JSON."`

	Strict bool     `group:"The verdict:" help:"Exit 1 with not_passed on any verdict but pass."`
	Ignore []string `group:"The verdict:" sep:"none" placeholder:"KIND[:SUBJECT]" help:"Drop a finding. May be repeated."`
	Record bool     `group:"The verdict:" help:"Save the run to recordings/ beside the case."`
	Replay bool     `group:"The verdict:" help:"Repeat the recorded run with no agent, in one call. Always strict."`

	environmentFlags `embed:"" group:"The environment:"`
	NoInstall        bool `group:"The environment:" help:"Do not install the skill's dependencies."`
}

type environmentFlags struct {
	Python         string   `placeholder:"PATH" help:"The interpreter to use; by default python3 on PATH."`
	Installer      string   `enum:"auto,pip,uv" default:"auto" placeholder:"NAME" help:"auto (uv if it is on PATH), pip or uv."`
	Sandbox        string   `enum:"auto,bwrap,landlock,off" default:"auto" placeholder:"NAME" help:"auto (the first that works), bwrap, landlock or off."`
	InstallTimeout duration `placeholder:"SECONDS" help:"The time that all installs together may take; by default 900."`
}

func (v *verifyCmd) Run(ctx context.Context, out *console) error {
	switch {
	case v.Schema && v.Case == "" && v.Resume == "":
		description, err := contract.Describe()
		if err != nil {
			return err
		}
		return out.line(description)
	case v.Schema || (v.Case == "") == (v.Resume == ""):
		return contract.Errorf(contract.CodeUsage, "give exactly one of CASE.json, --resume JOB_DIR and --schema; see %s --help", contract.Tool)
	}
	job, err := v.job(ctx, out)
	if err != nil {
		return err
	}
	defer job.Close()
	if v.Keep {
		if err := job.Keep(); err != nil {
			return contract.Errorf(contract.CodeUnexpected, "cannot store --keep: %w; remove the cause, then run: %s --keep", err, job.ResumeCmd()).Retry()
		}
	}
	out.log.Info().Str("work_dir", job.Dir()).Msgf("job: %s", job.Dir())

	result, suspension, err := nodes.Run(ctx, job)
	if suspension != nil {
		if v.Strict && v.Resume != "" {
			out.log.Warn().Msg("--strict is remembered only from the first call; unless it was given there, give it on the last")
		}
		if err := out.line(suspension.Brief); err != nil {
			return err
		}
		out.log.Info().Msgf("waiting for an agent to follow the brief; then run: %s", job.ResumeCmd())
		return exitStatus(contract.ExitToAgent)
	}
	var data any
	if result != nil {
		if data = result; v.Strict && result.Verdict != contract.VerdictPass { // even if given only now
			err = verdict.NotPassed(result.Judgment, result.ReportPath)
		}
		if out.progress.Close(); out.watched() {
			report.Result(out.stderr, result)
		}
	}
	err = out.conclude(data, err, nil)
	// A result that could not be printed stays in the job, for a resume to print.
	if _, printed := errors.AsType[exitStatus](err); printed {
		if err := job.Finish(); err != nil {
			out.log.Warn().Msgf("cannot mark the job as finished: %v", err)
		}
	}
	return err
}

// job starts or opens the job.
func (v *verifyCmd) job(ctx context.Context, out *console) (*flow.Job, error) {
	if v.Resume != "" {
		if v.environmentFlags != (environmentFlags{Installer: "auto", Sandbox: "auto"}) || v.NoInstall || v.Record || v.Replay || len(v.Ignore) > 0 {
			out.log.Warn().Msg("a job keeps the options that it began with; of those given now, only --keep counts, and --strict on the last call")
		}
		return flow.Open(ctx, disk.ExpandHome(v.Resume))
	}
	root, err := out.workRoot()
	if err != nil {
		return nil, err
	}
	return nodes.Start(ctx, root, v.Case, nodes.Options{
		Python: v.Python, Installer: v.Installer, NoInstall: v.NoInstall, InstallTimeout: time.Duration(v.InstallTimeout),
		Sandbox: v.Sandbox, Strict: v.Strict, Ignore: v.Ignore, Record: v.Record, Replay: v.Replay,
	})
}
