package main

import (
	"context"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/tty"
	"skill-publish-verify/nodes"
)

type verifyCmd struct {
	Case   string `arg:"" optional:"" name:"CASE.json" help:"The case to verify, or evals/evals.json#ID. With --demand, a skill: its folder, an archive or a git URL."`
	Resume string `placeholder:"JOB_DIR" help:"Continue any command's job, with the options that it began with."`
	Schema bool   `help:"Print the JSON Schemas of the cases, briefs, tasks and envelopes."`
	Keep   bool   `help:"Keep the whole job directory at the end. Remembered once given."`
	HTML   string `placeholder:"FILE" help:"Also write the result as a self-contained page."`
	JSON   bool   `help:"With --resume, print an envelope even to a terminal, as the four steps always do."`

	demandFlags `embed:""`

	Strict    bool `group:"The verdict:" help:"Exit 1 with not_passed on any verdict but pass."`
	caseFlags `embed:""`
}

func (v *verifyCmd) Run(ctx context.Context, out *console) error {
	switch {
	case v.Demand != nil && v.Case == "":
		return contract.Errorf(contract.CodeUsage, `--demand needs a skill: %s SKILL_DIR --demand "TEXT"`, contract.Tool)
	case v.Demand == nil && len(v.File) > 0:
		return contract.Errorf(contract.CodeUsage, `--file goes with --demand; a case file lists its inputs in "files"`)
	case v.Schema && v.Case == "" && v.Resume == "":
		description, err := contract.Describe()
		if err != nil {
			return err
		}
		return out.line(description)
	case v.Schema || (v.Case == "") == (v.Resume == ""):
		return contract.Errorf(contract.CodeUsage,
			"give exactly one of CASE.json, --resume JOB_DIR and --schema; see %s --help", contract.Tool)
	}
	options, err := v.options()
	if err != nil {
		return err
	}
	options.Strict = v.Strict
	options.HTML = absolute(v.HTML)
	if err := (report.Files{HTML: options.HTML}).Check(); err != nil {
		return err
	}
	if v.Resume != "" {
		return v.resume(ctx, out, options)
	}
	return out.begin(ctx, v.Keep, func(root string) (*flow.Job, error) {
		if v.Demand != nil {
			return v.startDemand(ctx, root, v.Case, options)
		}
		return nodes.Start(ctx, root, v.Case, options)
	})
}

func (v *verifyCmd) resume(ctx context.Context, out *console, given nodes.Options) error {
	job, err := reopen(ctx, v.Resume, given.Agent.AgentLimits)
	if err != nil {
		return err
	}
	// usable is what given would be, had the user set only what a resume can change.
	usable := nodes.Options{
		Installer: "auto",
		Sandbox:   "auto",
		Trace:     "auto",
		Agent:     contract.AgentOptions{AgentLimits: given.Agent.AgentLimits},
	}
	if job.Flow() == nodes.FlowName {
		usable.Strict = given.Strict
		usable.HTML = given.HTML
		if err := nodes.Amend(job, nodes.Amendment{Strict: given.Strict, HTML: given.HTML}); err != nil {
			_ = job.Close()
			return err
		}
	}
	if digest.Of(given) != digest.Of(usable) {
		out.log.Warn().Msg("a job keeps the options that it began with; " +
			"only --keep, the agent's limits, and a case's --strict and --html can be given later")
	}
	// Whoever resumes a suite at a terminal wants its text, not one long line.
	out.json = v.JSON || job.Flow() == nodes.FlowName || !tty.IsTerminal(out.stdout)
	out.echo = true
	return out.carryOn(ctx, job, v.Keep)
}
