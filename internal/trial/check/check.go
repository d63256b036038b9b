// Package check gives an agent one skill and tasks whose answers are known, and counts what it gets right.
package check

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent/batch"
	"skill-publish-verify/internal/agent/choose"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/secret"
	"skill-publish-verify/internal/trial/agentconfig"
	"skill-publish-verify/internal/trial/task"
)

// FlowName is what flow.Job.Flow returns for a check.
const FlowName = "check"

// Options say what to check.
type Options struct {
	// These are read when the job starts.
	Tasks, SkillsDir, Fixture, Triggers string   `json:"-"`
	Skills                              []string `json:"-"`

	Trials       int                   `json:"trials"`
	Baseline     bool                  `json:"baseline,omitempty"`
	Agent        contract.AgentOptions `json:"agent"`
	Sandbox      string                `json:"sandbox"`
	CheckTimeout time.Duration         `json:"check_timeout_ns"`
	Files        report.Files          `json:"files"`
}

type state struct {
	Options Options     `json:"options"`
	Tasks   []task.Task `json:"tasks"`
	// Triggers is a task in name only: it has the file of Queries, and their skill.
	Triggers task.Task `json:"triggers,omitzero"`
	Queries  []query   `json:"queries,omitempty"`
	// Answers are those of all tasks that were read, chosen or not.
	Answers []string `json:"answers"`
	// SkillDirs has the directories of all skills that were found.
	SkillDirs []string `json:"shelf"`
	// Staged has the copy of each skill, by its directory.
	Staged map[string]staged `json:"staged"`
	Batch  batch.Config      `json:"site"`
	Result contract.Check    `json:"result"`

	keys *secret.Keyring
}

// keyring returns the one that the nodes share while this process runs the job.
func (s *state) keyring() *secret.Keyring {
	if s.keys == nil {
		s.keys = new(secret.Keyring)
	}
	return s.keys
}

var graph = flow.Flow[state]{
	Name: FlowName,
	Nodes: []flow.Node[state]{
		{Name: "copy_inputs", Run: copyInputs}, {Name: "run_trials", Run: runTrials}, {Name: "run_triggers", Run: runTriggers}, {Name: "write_reports", Run: writeReports},
	},
	Release: batch.Release[state],
}

// Start creates a job below root, and returns it locked.
func Start(ctx context.Context, root string, o Options) (*flow.Job, error) {
	who, err := choose.Agent(o.Agent)
	if err != nil {
		return nil, err
	}
	if o.Triggers != "" && !who.Info().ReportsTools {
		return nil, contract.Errorf(contract.CodeUsage, "--triggers needs --agent NAME, since only a CLI's events show whether it turned to the skill")
	}
	s := state{Options: o, Result: contract.Check{Trials: o.Trials}}
	if err := s.load(ctx); err != nil {
		return nil, err
	}
	var skills []string
	for _, t := range s.all() {
		skills = append(skills, t.SkillDir)
	}
	s.Batch = batch.Config{Sandbox: o.Sandbox, Hidden: task.Hidden(s.all(), skills...)}
	if err := o.Files.Check(); err != nil {
		return nil, err
	}
	return graph.Start(root, s)
}

// Run carries a check on. One that did not pass returns its result together with an error.
func Run(ctx context.Context, job *flow.Job) (*contract.Check, *flow.Suspension, error) {
	s, suspension, err := graph.Run(ctx, job)
	if s == nil {
		return nil, suspension, err
	}
	if n := s.Result.Failures(); n > 0 {
		err = contract.Errorf(contract.CodeNotPassed, "%d of %d tasks and queries did not pass; data.tasks says what each lacked", n, len(s.Tasks)+len(s.Queries))
	}
	return &s.Result, nil, err
}

// all returns the tasks, and the stand-in for the queries if there are any.
func (s *state) all() []task.Task {
	if len(s.Queries) > 0 {
		return append(slices.Clone(s.Tasks), s.Triggers)
	}
	return s.Tasks
}

func stage(job *flow.Job) task.Stage {
	return task.Stage(filepath.Join(flow.PrivateDir(job.Dir()), "fixtures"))
}

// staged is the job's copy of a skill.
type staged struct {
	// Name is what it is called in a workspace, and Folder in the job.
	Name   string `json:"name"`
	Folder string `json:"folder"`
}

func (s staged) dir(job *flow.Job) string {
	return filepath.Join(flow.PrivateDir(job.Dir()), "skills", s.Folder)
}

// copyInputs takes the job's own copy of each skill and fixture, without the answers.
func copyInputs(ctx context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	secret := slices.Concat(task.Answers(s.all()), s.Answers, disk.Resolved(s.Options.Files.Paths()), []string{filepath.Dir(job.Dir())})
	s.Staged = map[string]staged{}
	var dirs []string
	for _, t := range s.all() {
		if s.Staged[t.SkillDir].Name != "" {
			continue
		}
		copied := staged{Name: skill.NameOf(t.SkillDir), Folder: fmt.Sprint(len(dirs) + 1)}
		notes, err := skill.Install(ctx, t.SkillDir, copied.dir(job), append(slices.Clip(secret), filepath.Join(t.SkillDir, defaultTasks)))
		if err != nil {
			return nil, err
		}
		s.Result.Notes = append(s.Result.Notes, notes...)
		s.Staged[t.SkillDir], dirs = copied, append(dirs, t.SkillDir)
	}
	// The skill under test is to be the agent's only guidance, also in a fixture that is a whole project.
	dirs = append(dirs, s.SkillDirs...)
	own := false
	for _, t := range s.all() {
		if t.Fixture == t.SkillDir {
			secret, own = append(secret, filepath.Join(t.SkillDir, skill.FileName)), true
		}
	}
	if own && s.Options.Baseline {
		s.Result.Notes = append(s.Result.Notes, "the fixture is the skill's own folder, so the arm without the skill still has all its files but SKILL.md")
	}
	all := s.all()
	err := stage(job).Set(ctx, all, slices.Concat(secret, dirs), append(agentconfig.Places(), "CLAUDE.local.md"))
	if s.Tasks = all[:len(s.Tasks)]; len(s.Queries) > 0 {
		s.Triggers = all[len(s.Tasks)]
	}
	return nil, err
}

// withSkill returns the arm that has the skill in dir.
func (s *state) withSkill(job *flow.Job, b *batch.Batch, dir string) task.Arm {
	name := s.Staged[dir].Name
	return task.Arm{
		Name: "skill", Skill: name,
		Populate: func(workspace string) error {
			return skill.CopyAll(s.Staged[dir].dir(job), filepath.Join(workspace, b.Info().SkillsDir, name))
		},
	}
}

// announce says what the whole check will take.
func (s *state) announce(ctx context.Context, b *batch.Batch) {
	b.Announce(ctx, fmt.Sprintf("%d calls", s.Options.Trials*(task.Calls(s.Tasks)*s.arms()+len(s.Queries))))
}

func (s *state) arms() int {
	if s.Options.Baseline {
		return 2
	}
	return 1
}

func writeReports(_ context.Context, _ *flow.Job, s *state) (*flow.Suspension, error) {
	return nil, s.Options.Files.Write(report.Check(s.Result))
}
