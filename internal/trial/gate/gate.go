// Package gate runs the same tasks under two agent configurations, and says
// whether the candidate is better or worse than the baseline beyond noise.
package gate

import (
	"context"
	"slices"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent/batch"
	"skill-publish-verify/internal/agent/choose"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/trial/agentconfig"
	"skill-publish-verify/internal/trial/task"
)

// FlowName is what flow.Job.Flow returns for a gate.
const FlowName = "gate"

// The names of the arms.
const (
	armBaseline  = "baseline"
	armCandidate = "candidate"
)

// Options say what to compare.
type Options struct {
	// Baseline and Candidate are each a directory or git:REF.
	Baseline     string                `json:"baseline"`
	Candidate    string                `json:"candidate"`
	Tasks        string                `json:"tasks"`
	Rules        Rules                 `json:"rules"`
	Agent        contract.AgentOptions `json:"agent"`
	Sandbox      string                `json:"sandbox"`
	CheckTimeout time.Duration         `json:"check_timeout_ns"`
	Files        report.Files          `json:"files"`
	OpenPR       bool                  `json:"open_pr,omitempty"`
	// PRBase is the branch to merge into, and Remote where to push; both have defaults.
	PRBase string `json:"pr_base,omitempty"`
	Remote string `json:"remote,omitempty"`
}

// state is stored with the job, so its JSON names must not change.
type state struct {
	Options Options     `json:"options"`
	Tasks   []task.Task `json:"tasks"`
	Sides   sides       `json:"sides"`
	// Dir is where the job was started, and so where revisions are read.
	Dir    string `json:"dir"`
	Target target `json:"target"`
	// Ignored are the changed files that git ignores.
	Ignored []string      `json:"ignored,omitempty"`
	Batch   batch.Config  `json:"site"`
	Result  contract.Gate `json:"result"`
}

// sides are those of the Options with their directories resolved, so that the job can be resumed from anywhere.
type sides struct {
	Baseline  string `json:"baseline"`
	Candidate string `json:"candidate"`
}

func resolveSide(side string) string {
	if agentconfig.IsRevision(side) {
		return side
	}
	return disk.Resolved([]string{disk.ExpandHome(side)})[0]
}

// dirs returns the sides that are directories.
func (s sides) dirs() []string {
	return slices.DeleteFunc([]string{s.Baseline, s.Candidate}, agentconfig.IsRevision)
}

var graph = flow.Flow[state]{
	Name: FlowName,
	Nodes: []flow.Node[state]{
		{Name: "copy_inputs", Run: copyInputs},
		{Name: "run_trials", Run: runTrials},
		{Name: "write_reports", Run: writeReports},
		{Name: "open_pr", Run: openPR},
	},
	Release: batch.Release[state],
}

// Start creates a job below root, and returns it locked.
func Start(ctx context.Context, root string, o Options) (*flow.Job, error) {
	if _, err := choose.Agent(o.Agent); err != nil {
		return nil, err
	}
	if err := o.Rules.validate(); err != nil {
		return nil, err
	}
	dir, err := disk.Real(".")
	if err != nil {
		return nil, err
	}
	tasks, err := task.Load(ctx, o.Tasks)
	if err != nil {
		return nil, err
	}
	s := state{
		Options: o,
		Tasks:   tasks,
		Sides:   sides{Baseline: resolveSide(o.Baseline), Candidate: resolveSide(o.Candidate)},
		Dir:     dir,
		Result:  contract.Gate{Baseline: o.Baseline, Candidate: o.Candidate},
	}
	s.Batch = batch.Config{Sandbox: o.Sandbox, Hidden: task.Hidden(tasks, s.Sides.dirs()...)}
	// What a pull request lacks is reported here, before any trial is paid for.
	s.Target, err = s.findTarget(ctx)
	if err != nil && o.OpenPR {
		return nil, contract.Errorf(contract.CodeInput, "--open-pr could not be done: %w", err)
	}
	if err := o.Files.Check(); err != nil {
		return nil, err
	}
	return graph.Start(root, s)
}

// Run runs a job from where it stopped. A gate that regressed returns its result together with an error.
func Run(ctx context.Context, job *flow.Job) (*contract.Gate, *flow.Suspension, error) {
	s, suspension, err := graph.Run(ctx, job)
	if s == nil {
		return nil, suspension, err
	}
	if s.Result.Verdict == contract.ChangeRegressed {
		err = contract.Errorf(contract.CodeNotPassed, "the candidate regressed: %s", s.Result.Reasons[0])
	}
	return &s.Result, nil, err
}

func writeReports(_ context.Context, _ *flow.Job, s *state) (*flow.Suspension, error) {
	return nil, s.Options.Files.Write(report.Gate(s.Result))
}
