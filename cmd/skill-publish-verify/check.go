package main

import (
	"cmp"
	"context"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/trial/check"
)

type checkCmd struct {
	Tasks     string   `placeholder:"FILE" help:"The tasks; by default tests/skill-tasks.json, or else evals/evals.json."`
	SkillsDir string   `placeholder:"DIR" help:"Where the skills are: a folder, an archive or a git URL; by default skills, .agents/skills, .claude/skills or here."`
	Skill     []string `sep:"none" placeholder:"NAME" help:"Run only this skill's tasks. May be repeated."`
	Fixture   string   `placeholder:"DIR" help:"The files that each task starts with, unless it names its own."`
	Trials    int      `default:"1" placeholder:"N" help:"How often each task is tried; by default once."`
	Baseline  bool     `help:"Also try each task without the skill, to measure its uplift."`
	Triggers  string   `placeholder:"FILE" help:"Measure whether a CLI agent turns to the skill for these queries. Tasks are then run only if --tasks is given."`

	trialFlags  `embed:""`
	Report      string `group:"Reports:" placeholder:"FILE" help:"The same as --markdown."`
	reportFlags `embed:"" group:"Reports:"`
	agentFlags  `embed:"" group:"The agent:"`
}

func (c *checkCmd) Run(ctx context.Context, out *console) error {
	out.json = c.JSON
	c.Markdown = cmp.Or(c.Markdown, c.Report)
	agent, err := c.options()
	if err != nil {
		return err
	}
	if c.Trials < 1 || c.Trials > 100 {
		return contract.Errorf(contract.CodeUsage, "--trials must be from 1 to 100")
	}
	return out.begin(ctx, c.Keep, func(root string) (*flow.Job, error) {
		return check.Start(ctx, root, check.Options{
			Tasks:        c.Tasks,
			SkillsDir:    c.SkillsDir,
			Skills:       c.Skill,
			Fixture:      c.Fixture,
			Triggers:     c.Triggers,
			Trials:       c.Trials,
			Baseline:     c.Baseline,
			Agent:        agent,
			Sandbox:      c.Sandbox,
			CheckTimeout: time.Duration(c.CheckTimeout),
			Files:        c.files(),
		})
	})
}
