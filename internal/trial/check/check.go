// Package check gives an agent one skill and tasks whose answers are known, and counts what it gets right.
package check

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent/batch"
	"skill-publish-verify/internal/agent/choose"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/sys/secret"
	"skill-publish-verify/internal/trial/task"
)

// FlowName is what flow.Job.Flow returns for a check.
const FlowName = "check"

// Options say what to check.
type Options struct {
	// These are read when the job starts, and so are not stored.
	Tasks     string   `json:"-"`
	SkillsDir string   `json:"-"`
	Fixture   string   `json:"-"`
	Triggers  string   `json:"-"`
	Skills    []string `json:"-"`

	Trials int `json:"trials"`
	// Baseline has each task tried without its skill too.
	Baseline     bool                  `json:"baseline,omitempty"`
	Agent        contract.AgentOptions `json:"agent"`
	Sandbox      string                `json:"sandbox"`
	CheckTimeout time.Duration         `json:"check_timeout_ns"`
	Files        report.Files          `json:"files"`
}

// state is stored with the job, so its JSON names must not change.
type state struct {
	Options Options     `json:"options"`
	Tasks   []task.Task `json:"tasks"`
	// Triggers has the file, the skill and the fixture of Queries. It is a Task so that it can be staged like one.
	Triggers task.Task `json:"triggers,omitzero"`
	Queries  []query   `json:"queries,omitempty"`
	// Answers are the paths that have the answers of any task that was read, even one that --skill leaves out.
	Answers []string `json:"answers"`
	// SkillDirs has the directories of all skills that were found.
	SkillDirs []string `json:"shelf"`
	// Staged has the job's copy of each skill, by the directory of the original.
	Staged map[string]stagedSkill `json:"staged"`
	Batch  batch.Config           `json:"site"`
	Result contract.Check         `json:"result"`

	keys *secret.Keyring
}

var graph = flow.Flow[state]{
	Name: FlowName,
	Nodes: []flow.Node[state]{
		{Name: "copy_inputs", Run: copyInputs},
		{Name: "run_trials", Run: runTrials},
		{Name: "run_triggers", Run: runTriggers},
		{Name: "write_reports", Run: writeReports},
	},
	Release: batch.Release[state],
}

// Start creates a job below root, and returns it locked.
func Start(ctx context.Context, root string, o Options) (*flow.Job, error) {
	chosen, err := choose.Agent(o.Agent)
	if err != nil {
		return nil, err
	}
	if o.Triggers != "" && !chosen.Info().ReportsTools {
		return nil, contract.Errorf(contract.CodeUsage,
			"--triggers needs --agent NAME, since only a CLI's events show whether it turned to the skill")
	}
	s := state{Options: o, Result: contract.Check{Trials: o.Trials}}
	if err := s.load(ctx); err != nil {
		return nil, err
	}
	if err := s.moveQueries(chosen.Info().ReportsTools); err != nil {
		return nil, err
	}
	tasks := s.tasksAndTriggers()
	var skillDirs []string
	for _, t := range tasks {
		skillDirs = append(skillDirs, t.SkillDir)
	}
	s.Batch = batch.Config{Sandbox: o.Sandbox, Hidden: task.Hidden(tasks, skillDirs...)}
	if err := o.Files.Check(); err != nil {
		return nil, err
	}
	return graph.Start(root, s)
}

// Run runs a job from where it stopped. A check that did not pass returns its result together with an error.
func Run(ctx context.Context, job *flow.Job) (*contract.Check, *flow.Suspension, error) {
	s, suspension, err := graph.Run(ctx, job)
	if s == nil {
		return nil, suspension, err
	}
	if failures := s.Result.Failures(); failures > 0 {
		err = contract.Errorf(contract.CodeNotPassed,
			"%d of %d tasks and queries did not pass; data.tasks says what each lacked",
			failures, len(s.Tasks)+len(s.Queries))
	}
	return &s.Result, nil, err
}

// Describe fills in the skills of a job.
func Describe(job *contract.JobStatus) {
	s, ok := graph.Stored(job.WorkDir)
	if !ok {
		return
	}
	var names []string
	for _, t := range s.tasksAndTriggers() {
		names = append(names, filepath.Base(t.SkillDir))
	}
	slices.Sort(names)
	job.Skill = strings.Join(slices.Compact(names), ",")
}

// keyring returns the keyring that the nodes share while this process runs the job.
func (s *state) keyring() *secret.Keyring {
	if s.keys == nil {
		s.keys = new(secret.Keyring)
	}
	return s.keys
}

// tasksAndTriggers returns a copy of Tasks, followed by Triggers if there are any queries.
func (s *state) tasksAndTriggers() []task.Task {
	tasks := slices.Clone(s.Tasks)
	if len(s.Queries) > 0 {
		tasks = append(tasks, s.Triggers)
	}
	return tasks
}

// announce says how many calls the whole check will take.
func (s *state) announce(ctx context.Context, b *batch.Batch) {
	callsPerTrial := task.Calls(s.Tasks)*s.armCount() + len(s.Queries)
	b.Announce(ctx, fmt.Sprintf("%d calls", s.Options.Trials*callsPerTrial))
}

func writeReports(_ context.Context, _ *flow.Job, s *state) (*flow.Suspension, error) {
	return nil, s.Options.Files.Write(report.Check(s.Result))
}
