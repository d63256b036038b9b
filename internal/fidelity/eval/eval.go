package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/fidelity/dataset"
	"skill-publish-verify/internal/fidelity/study"
	"skill-publish-verify/internal/sys/self"
)

// What flow.Job.Flow returns for the two kinds of job.
const (
	BaselineFlow = "eval_baseline"
	RunFlow      = "eval_run"
)

// Explicit is the invocation under which the agent is told to use the skill.
const Explicit = "explicit"

// Options say what to evaluate. Paths are absolute.
type Options struct {
	Dataset string `json:"dataset"`
	Trials  int    `json:"trials"`
	// The rest is a run's.
	Skill       string   `json:"skill,omitempty"`
	Invocation  string   `json:"skill_invocation,omitempty"`
	BaselineDir string   `json:"baseline_dir,omitempty"`
	FailUnder   *float64 `json:"fail_under,omitempty"`
}

type state struct {
	study.Job
	Eval     Options  `json:"eval"`
	Manifest manifest `json:"manifest"`
	// Outputs are left out of the skill.
	Outputs []string `json:"-"`
	// SkillNotes are what was noticed in copying the skill.
	SkillNotes []string `json:"skill_notes,omitempty"`
	// Baseline is the directory of the one that a run was matched with.
	Baseline string              `json:"baseline,omitempty"`
	Result   contract.Evaluation `json:"result"`
}

var (
	baselineGraph = flow.Flow[state]{
		Name:    BaselineFlow,
		Nodes:   []flow.Node[state]{{Name: "answer", Run: answerAll}, {Name: "publish", Run: publishBaseline}},
		Release: study.Release[state],
	}
	runGraph = flow.Flow[state]{
		Name:    RunFlow,
		Nodes:   []flow.Node[state]{{Name: "copy_skill", Run: copySkill}, {Name: "answer", Run: answerAll}, {Name: "diagnose", Run: diagnoseAndPublish}},
		Release: study.Release[state],
	}
)

// Start returns the locked job of a run, or with no skill that of a baseline.
func Start(ctx context.Context, so study.Options, o Options) (*flow.Job, error) {
	if o.Trials < 1 || o.Trials > 100 {
		return nil, contract.Errorf(contract.CodeUsage, "--trials must be from 1 to 100")
	}
	if o.FailUnder != nil && !(*o.FailUnder >= 0 && *o.FailUnder <= 1) {
		return nil, contract.Errorf(contract.CodeUsage, "--fail-under takes a score from 0 to 1, such as 0.9 for 90%%")
	}
	set, err := dataset.Load(o.Dataset)
	if err != nil {
		return nil, err
	}
	s := &state{Eval: o}
	if s.Job, err = study.New(ctx, so, set.Manifest.Settings, filepath.Dir(set.Dir), o.Skill, o.BaselineDir); err != nil {
		return nil, err
	}
	if s.Manifest.setup = (setup{set.Manifest.ID, s.Settings, o.Trials}); o.Skill == "" {
		return study.Start(ctx, baselineGraph, s, s.Manifest)
	}
	if err := s.identifySkill(ctx); err != nil {
		return nil, err
	}
	baseline, err := s.findBaseline(ctx)
	if err != nil {
		return nil, err
	}
	s.Baseline, s.Manifest.BaselineID, s.Manifest.Invocation = baseline.dir, baseline.manifest.ID, o.Invocation
	return study.Start(ctx, runGraph, s, s.Manifest)
}

// Run carries a job of either kind on. A run below --fail-under returns its result together with an error.
func Run(ctx context.Context, job *flow.Job) (*contract.Evaluation, *flow.Suspension, error) {
	graph := runGraph
	if job.Flow() == BaselineFlow {
		graph = baselineGraph
	}
	s, suspension, err := graph.Run(ctx, job)
	if s == nil {
		return nil, suspension, err
	}
	if least := s.Eval.FailUnder; least != nil && *s.Result.Scores.Skill < *least {
		below := fmt.Sprintf("the skill scored %.4g, below --fail-under %g", *s.Result.Scores.Skill, *least)
		s.Result.Notes, err = append(s.Result.Notes, below), contract.Errorf(contract.CodeNotPassed, "%s; data.lost says where it fell short", below)
	}
	return &s.Result, nil, err
}

// answered is what the node "answer" leaves to the next.
type answered struct {
	Answers   []answer   `json:"answers"`
	Judgments []judgment `json:"judgments"`
	Caveats   []string   `json:"caveats"`
}

const answeredKey = "answered"

// gather returns the dataset, and the results so far with those of earlier first.
func (s *state) gather(job *flow.Job, earlier *results) (*dataset.Dataset, *results, error) {
	set, err := dataset.Reload(s.Eval.Dataset, s.Manifest.DatasetID)
	if err != nil {
		return nil, nil, err
	}
	var own answered
	if found, err := job.Recall(answeredKey, &own); !found {
		return nil, nil, cmp.Or(err, errors.New("the job has lost its answers; run the command again with --fresh"))
	}
	r := &results{manifest: s.Manifest, answers: slices.Concat(earlier.answers, own.Answers), judgments: slices.Concat(earlier.judgments, own.Judgments)}
	r.sumUp(set)
	s.Result.Notes = slices.Concat(r.notes(), own.Caveats)
	return set, r, nil
}

func publishBaseline(ctx context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	_, r, err := s.gather(job, &results{})
	if err != nil {
		return nil, err
	}
	return nil, s.publish(ctx, job, r, kindBaseline)
}

func (s *state) publish(ctx context.Context, job *flow.Job, r *results, kind string) error {
	use, err := s.Use(job)
	if err = cmp.Or(err, r.publish(s.OutputDir(job), kind)); err != nil {
		return err
	}
	s.Result = contract.Evaluation{
		ID: r.manifest.ID, Path: r.dir, DatasetID: r.manifest.DatasetID, BaselineID: r.manifest.BaselineID, Questions: len(r.summary.Questions), Trials: r.manifest.Trials,
		Scores: r.summary.Scores, Uplift: r.summary.Uplift, Lost: r.diagnoses, Notes: slices.Concat(s.Result.Notes, s.skillNotes(ctx)), Agent: use,
	}
	if kind == kindRun {
		s.Result.ReportCmd = self.Command("eval", "report", "--run", r.dir, "--dataset", s.Eval.Dataset)
	}
	return nil
}
