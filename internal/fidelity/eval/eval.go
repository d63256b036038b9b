// Package eval measures how much of a dataset an agent can answer with a skill (a run),
// against what it can answer with none (a baseline), and finds out why it misses the rest.
package eval

import (
	"context"
	"fmt"
	"path/filepath"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/fidelity/dataset"
	"skill-publish-verify/internal/fidelity/keptjob"
)

// What flow.Job.Flow returns for the two kinds of job.
const (
	BaselineFlow = "eval_baseline"
	RunFlow      = "eval_run"
)

// explicitInvocation is the Options.Invocation under which the agent is told to use the skill.
const explicitInvocation = "explicit"

// Options say what to evaluate. Paths are absolute, but that Skill is as the user gave it until the job starts.
type Options struct {
	Dataset string `json:"dataset"`
	Trials  int    `json:"trials"`

	// The rest is for a run only.
	Skill       string   `json:"skill,omitempty"`
	Invocation  string   `json:"skill_invocation,omitempty"`
	BaselineDir string   `json:"baseline_dir,omitempty"`
	FailUnder   *float64 `json:"fail_under,omitempty"`
}

func (o Options) validate() error {
	if o.Trials < 1 || o.Trials > 100 {
		return contract.Errorf(contract.CodeUsage, "--trials must be from 1 to 100")
	}
	if o.FailUnder != nil && !isScore(*o.FailUnder) {
		return contract.Errorf(contract.CodeUsage, "--fail-under takes a score from 0 to 1, such as 0.9 for 90%%")
	}
	return nil
}

// isScore is false for NaN too.
func isScore(x float64) bool { return x >= 0 && x <= 1 }

type state struct {
	keptjob.State
	Eval Options `json:"eval"`
	// Manifest is that of the result to be published.
	Manifest manifest `json:"manifest"`
	// SkillNotes are what was noticed in copying the skill.
	SkillNotes []string `json:"skill_notes,omitempty"`
	// Baseline is the directory of the one that a run was matched with.
	Baseline string              `json:"baseline,omitempty"`
	Result   contract.Evaluation `json:"result"`
}

var baselineGraph = flow.Flow[state]{
	Name: BaselineFlow,
	Nodes: []flow.Node[state]{
		{Name: "answer", Run: answerAll},
		{Name: "publish", Run: publishBaseline},
	},
	Release: keptjob.Release[state],
}

var runGraph = flow.Flow[state]{
	Name: RunFlow,
	Nodes: []flow.Node[state]{
		{Name: "copy_skill", Run: copySkill},
		{Name: "answer", Run: answerAll},
		{Name: "diagnose", Run: diagnoseAndPublish},
	},
	Release: keptjob.Release[state],
}

// StartBaseline returns the locked job that has the questions answered with no skill.
func StartBaseline(ctx context.Context, jobOptions keptjob.Options, o Options) (*flow.Job, error) {
	s, err := newState(ctx, jobOptions, o)
	if err != nil {
		return nil, err
	}
	return keptjob.Start(ctx, baselineGraph, s, s.Manifest)
}

// StartRun returns the locked job that has the questions answered with a skill. It needs a compatible baseline.
func StartRun(ctx context.Context, jobOptions keptjob.Options, o Options) (*flow.Job, error) {
	var err error
	if o.Skill, err = skillFolder(ctx, o.Skill); err != nil {
		return nil, err
	}
	s, err := newState(ctx, jobOptions, o)
	if err != nil {
		return nil, err
	}
	source, err := inspectSkill(ctx, o.Skill, s.Options)
	if err != nil {
		return nil, err
	}
	s.setSkill(source)
	baseline, err := s.findBaseline(ctx)
	if err != nil {
		return nil, err
	}
	s.Baseline = baseline.dir
	s.Manifest.BaselineID = baseline.manifest.ID
	s.Manifest.Invocation = o.Invocation
	return keptjob.Start(ctx, runGraph, s, s.Manifest)
}

func newState(ctx context.Context, jobOptions keptjob.Options, o Options) (*state, error) {
	if err := o.validate(); err != nil {
		return nil, err
	}
	set, err := dataset.Load(o.Dataset)
	if err != nil {
		return nil, err
	}
	hidden := []string{filepath.Dir(set.Dir), o.Skill, o.BaselineDir}
	shared, err := keptjob.NewState(ctx, jobOptions, set.Manifest.Settings, hidden...)
	if err != nil {
		return nil, err
	}
	s := &state{State: shared, Eval: o}
	s.Manifest.setup = setup{DatasetID: set.Manifest.ID, Settings: shared.Settings, Trials: o.Trials}
	return s, nil
}

// Run runs a job of either kind as far as it goes. A run below --fail-under returns both its result and an error.
func Run(ctx context.Context, job *flow.Job) (*contract.Evaluation, *flow.Suspension, error) {
	graph := runGraph
	if job.Flow() == BaselineFlow {
		graph = baselineGraph
	}
	s, suspension, err := graph.Run(ctx, job)
	if s == nil {
		return nil, suspension, err
	}
	result := &s.Result
	if minimum := s.Eval.FailUnder; minimum != nil && *result.Scores.Skill < *minimum {
		note := fmt.Sprintf("the skill scored %.4g, below --fail-under %g", *result.Scores.Skill, *minimum)
		result.Notes = append(result.Notes, note)
		return result, nil, contract.Errorf(contract.CodeNotPassed, "%s; data.lost says where it fell short", note)
	}
	return result, nil, nil
}

// Describe fills in the skill of a run's job.
func Describe(job *contract.JobStatus) {
	if s, ok := runGraph.Stored(job.WorkDir); ok {
		job.Skill = filepath.Base(s.Eval.Skill)
	}
}

// loadDataset reads the dataset that the job began with.
func (s *state) loadDataset() (*dataset.Dataset, error) {
	return dataset.Reload(s.Eval.Dataset, s.Manifest.DatasetID)
}
