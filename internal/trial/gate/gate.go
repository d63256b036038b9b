// Package gate runs the same tasks under two agent configurations, and says
// whether the candidate is better or worse than the baseline beyond noise.
package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rs/zerolog"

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

// The two sides, which are also the names of their arms.
const (
	baseline  = "baseline"
	candidate = "candidate"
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

type state struct {
	Options Options     `json:"options"`
	Tasks   []task.Task `json:"tasks"`
	// Sides has each as it can be read from any directory, and Dir is where git: revisions are read.
	Sides  map[string]string `json:"sides"`
	Dir    string            `json:"dir"`
	Target target            `json:"target"`
	// Ignored are the changed files that git ignores.
	Ignored []string      `json:"ignored,omitempty"`
	Batch   batch.Config  `json:"site"`
	Result  contract.Gate `json:"result"`
}

var graph = flow.Flow[state]{
	Name: FlowName,
	Nodes: []flow.Node[state]{
		{Name: "copy_inputs", Run: copyInputs}, {Name: "run_trials", Run: runTrials}, {Name: "write_reports", Run: writeReports}, {Name: "open_pr", Run: openPR},
	},
	Release: batch.Release[state],
}

// Start creates a job below root, and returns it locked.
func Start(ctx context.Context, root string, o Options) (*flow.Job, error) {
	_, err := choose.Agent(o.Agent)
	if err = cmp.Or(err, o.Rules.check()); err != nil {
		return nil, err
	}
	s := state{Options: o, Sides: map[string]string{baseline: o.Baseline, candidate: o.Candidate}, Result: contract.Gate{Baseline: o.Baseline, Candidate: o.Candidate}}
	if s.Dir, err = disk.Real("."); err != nil {
		return nil, err
	}
	if s.Tasks, err = task.Load(ctx, o.Tasks); err != nil {
		return nil, err
	}
	var dirs []string
	for name, side := range s.Sides {
		if !strings.HasPrefix(side, agentconfig.GitPrefix) {
			s.Sides[name] = disk.Resolved([]string{disk.ExpandHome(side)})[0]
			dirs = append(dirs, s.Sides[name])
		}
	}
	s.Batch = batch.Config{Sandbox: o.Sandbox, Hidden: task.Hidden(s.Tasks, dirs...)}
	if s.Target, err = s.findTarget(ctx); err != nil && o.OpenPR {
		return nil, contract.Errorf(contract.CodeInput, "--open-pr could not be done: %w", err)
	}
	if err := o.Files.Check(); err != nil {
		return nil, err
	}
	return graph.Start(root, s)
}

// Run carries a gate on. One that regressed returns its result together with an error.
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

func stage(job *flow.Job) task.Stage {
	return task.Stage(filepath.Join(flow.PrivateDir(job.Dir()), "fixtures"))
}

// configs returns the two configurations as the job first read them, less any task's own files that lie among them.
func (s *state) configs(ctx context.Context, job *flow.Job) (before, after *agentconfig.Set, err error) {
	sets, err := flow.Once(job, "configurations", func() ([]*agentconfig.Set, error) {
		return agentconfig.Load(ctx, s.Dir, s.Sides[baseline], s.Sides[candidate])
	})
	if err != nil {
		return nil, nil, err
	}
	answers := task.Answers(s.Tasks)
	for _, set := range sets {
		maps.DeleteFunc(set.Files, func(name string, _ agentconfig.File) bool {
			return slices.ContainsFunc([]string{s.Dir, s.Sides[baseline], s.Sides[candidate]}, func(top string) bool {
				return slices.ContainsFunc(answers, func(path string) bool { return disk.Within(path, filepath.Join(top, name)) && !disk.Within(path, top) })
			})
		})
	}
	return sets[0], sets[1], nil
}

// copyInputs takes the job's own copy of both configurations and of the fixtures, and compares the two.
func copyInputs(ctx context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	before, after, err := s.configs(ctx, job)
	if err != nil {
		return nil, err
	}
	if len(before.Files)+len(after.Files) == 0 {
		return nil, contract.Errorf(contract.CodeInput, "neither %s nor %s has any agent configuration; name the top of a project, where %s would be",
			s.Options.Baseline, s.Options.Candidate, "CLAUDE.md, AGENTS.md, .claude/ or .cursor/")
	}
	known, errBefore := before.Validate(ctx)
	findings, errAfter := after.Validate(ctx)
	if err := errors.Join(errBefore, errAfter); err != nil {
		return nil, err
	}
	r := &s.Result
	r.Changes = before.Diff(after)
	r.Findings = slices.DeleteFunc(findings, func(f contract.Finding) bool {
		return slices.ContainsFunc(known, func(k contract.Finding) bool { return k.File == f.File && k.Message == f.Message })
	})
	stored := before.Changed(after)
	r.Notes = s.caveats(before, after)
	if undone := s.undone(ctx, stored); len(undone) > 0 {
		behind := fmt.Sprintf("the candidate's branch lacks what %s has since changed in %s, so that counts as taken back; merge or rebase first", s.Options.Baseline, someOf(undone))
		if r.Notes = append(r.Notes, behind); s.Options.OpenPR {
			return nil, contract.Errorf(contract.CodeInput, "--open-pr could not be done: %s", behind)
		}
	}
	if s.Ignored = s.ignored(ctx, stored); len(s.Ignored) > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("git ignores %s, so that is part of what is tested and not of a pull request; a gain may rest on it", someOf(s.Ignored)))
	}
	for _, note := range r.Notes {
		zerolog.Ctx(ctx).Warn().Msg(note)
	}
	for _, f := range r.Findings {
		if f.Severity == contract.SeverityError {
			zerolog.Ctx(ctx).Warn().Msgf("the candidate's %s: %s", f.File, f.Message)
		}
	}
	secret := append(disk.Resolved(s.Options.Files.Paths()), filepath.Dir(job.Dir()))
	// A fixture's own copy of a file that the sides differ in would hide that difference.
	var changed []string
	for _, change := range r.Changes {
		changed = append(changed, change.Path)
	}
	return nil, stage(job).Set(ctx, s.Tasks, secret, changed)
}

func writeReports(_ context.Context, _ *flow.Job, s *state) (*flow.Suspension, error) {
	return nil, s.Options.Files.Write(report.Gate(s.Result))
}
