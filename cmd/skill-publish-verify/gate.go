package main

import (
	"cmp"
	"context"
	"io"
	"time"

	"skill-publish-verify/flow"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/trial/gate"
)

type gateCmd struct {
	Run      gateRunCmd      `cmd:"" help:"Run tasks under two agent configurations, and say whether the candidate is better or worse."`
	Validate gateValidateCmd `cmd:"" help:"Check an agent configuration, and compare it with another."`
	Tasks    gateTasksCmd    `cmd:"" help:"Check and list tasks."`
}

type gateRunCmd struct {
	Baseline  string `required:"" placeholder:"DIR" help:"The project with the trusted configuration, or git:REF."`
	Candidate string `required:"" placeholder:"DIR" help:"The project with the proposed one, or git:REF."`
	Tasks     string `default:"tasks" placeholder:"DIR" help:"A directory with a task.json for each task, or a file of tasks; by default tasks."`

	trialFlags `embed:""`
	ruleFlags  `embed:"" group:"The verdict:"`

	OpenPR bool   `group:"The pull request:" name:"open-pr" help:"If the candidate is promoted, push it to a new branch and open a pull request with gh."`
	PRBase string `group:"The pull request:" name:"pr-base" placeholder:"BRANCH" help:"The branch to merge into; by default the baseline's."`
	Remote string `group:"The pull request:" placeholder:"NAME" help:"Where to push; by default the baseline's remote, the only one, or origin."`

	reportFlags `embed:"" group:"Reports:"`
	agentFlags  `embed:"" group:"The agent:"`
}

// ruleFlags have their defaults from gate.DefaultRules.
type ruleFlags struct {
	Trials         *int      `placeholder:"N" help:"Trials of each task on each side; by default 3. With 1, no test for noise is made."`
	MaxTrials      *int      `placeholder:"N" help:"The most that a task in doubt gets; by default 12."`
	Alpha          *float64  `placeholder:"P" help:"How often noise may pass for a change, each way; by default 0.05."`
	MaxDrop        *float64  `placeholder:"SCORE" help:"How far a task's composite may fall; by default 0.05."`
	MinGain        *float64  `placeholder:"SCORE" help:"How far the sum of composites must rise; by default 0.01."`
	AllowCheckDrop bool      `help:"Count fewer passed checks only through the composite."`
	JudgeWeight    *float64  `placeholder:"SHARE" help:"The judge's share of the score, for a task with no judgeRubric.weight; by default 0.4. The checks have the rest."`
	CostWeight     *float64  `placeholder:"SHARE" help:"The most that cost adds or takes away; by default 0.1."`
	MinDuration    *duration `placeholder:"SECONDS" help:"How long both sides must take for time to count as a cost; by default 5."`
}

func (f ruleFlags) rules() gate.Rules {
	r := gate.DefaultRules()
	r.AllowCheckDrop = f.AllowCheckDrop
	override(&r.Trials, f.Trials)
	override(&r.MaxTrials, f.MaxTrials)
	if f.MaxTrials != nil {
		r.Trials = min(r.Trials, r.MaxTrials)
	}
	override(&r.Alpha, f.Alpha)
	override(&r.MaxDrop, f.MaxDrop)
	override(&r.MinGain, f.MinGain)
	override(&r.JudgeWeight, f.JudgeWeight)
	override(&r.CostWeight, f.CostWeight)
	override(&r.MinDuration, (*time.Duration)(f.MinDuration))
	return r
}

func override[T any](value, given *T) {
	if given != nil {
		*value = *given
	}
}

func (g *gateRunCmd) Run(ctx context.Context, out *console) error {
	out.json = g.JSON
	agent, err := g.options()
	if err != nil {
		return err
	}
	return out.begin(ctx, g.Keep, func(root string) (*flow.Job, error) {
		return gate.Start(ctx, root, gate.Options{
			Baseline:     g.Baseline,
			Candidate:    g.Candidate,
			Tasks:        g.Tasks,
			Rules:        g.rules(),
			Agent:        agent,
			Sandbox:      g.Sandbox,
			CheckTimeout: time.Duration(g.CheckTimeout),
			Files:        g.files(),
			OpenPR:       g.OpenPR,
			PRBase:       g.PRBase,
			Remote:       g.Remote,
		})
	})
}

type gateValidateCmd struct {
	Dir      string `arg:"" optional:"" default:"." name:"DIR" help:"The top of a project, or git:REF; by default the current directory."`
	Baseline string `placeholder:"DIR" help:"Also show how it differs from this one, which may be git:REF."`
	Agent    string `placeholder:"NAME" help:"Look only at the files that this CLI reads: ${agents}."`
	JSON     bool   `help:"Print an envelope."`
}

func (g *gateValidateCmd) Run(ctx context.Context, out *console) error {
	out.json = g.JSON
	config, err := gate.Validate(ctx, g.Dir, g.Baseline, g.Agent)
	if config == nil {
		return err
	}
	return out.conclude(config, err, func(w io.Writer) error { return report.Configuration(w, *config) })
}

type gateTasksCmd struct {
	Path  string `arg:"" optional:"" name:"DIR" help:"The same as --tasks."`
	Tasks string `default:"tasks" placeholder:"DIR" help:"A directory with a task.json for each task, or a file of tasks; by default tasks."`
	JSON  bool   `help:"Print an envelope."`
}

func (g *gateTasksCmd) Run(ctx context.Context, out *console) error {
	out.json = g.JSON
	list, err := gate.List(ctx, cmp.Or(g.Path, g.Tasks))
	if err != nil {
		return err
	}
	return out.conclude(list, nil, func(w io.Writer) error { return report.TaskList(w, list) })
}
