// Package study has what the jobs of dataset and eval share. Their calls are
// many and cost money, so they are kept, and a later job reuses the finished calls of earlier ones.
package study

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/agent/batch"
	"skill-publish-verify/internal/agent/choose"
	"skill-publish-verify/internal/agent/prompt"
	"skill-publish-verify/internal/fidelity/corpus"
	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/generated"
	"skill-publish-verify/internal/sys/secret"
)

const defaultConcurrency = 10

// Options are those of every such job. Paths are absolute.
type Options struct {
	// WorkDir holds the jobs, and WorkRoot their agents' workspaces, away from the corpus.
	WorkDir   string `json:"work_dir"`
	WorkRoot  string `json:"work_root"`
	OutputDir string `json:"output_dir"`
	// Fresh reuses no call of another job.
	Fresh   bool                  `json:"fresh,omitempty"`
	Agent   contract.AgentOptions `json:"agent"`
	Sandbox string                `json:"sandbox"`
}

// Settings say who gave the answers and the judgments. Scores are comparable only if all of them are equal.
type Settings struct {
	Agent string `json:"agent"`
	agent.Identity
	// A blank model is the agent's default.
	Model           string `json:"model"`
	JudgeModel      string `json:"judge_model"`
	ReasoningEffort string `json:"reasoning_effort"`
	// Evaluator is the version of the prompts and of the scoring.
	Evaluator int `json:"evaluator_version"`
}

// Difference is a setting with two values.
type Difference struct{ Field, Ours, Theirs string }

// Differences lists the settings in which s and other differ.
func (s Settings) Differences(other Settings) (all []Difference) {
	for _, d := range []Difference{
		{"agent", s.Agent, other.Agent}, {"agent_version", s.Version, other.Version}, {"agent_service", s.Service, other.Service},
		{"model", s.Model, other.Model}, {"judge_model", s.JudgeModel, other.JudgeModel}, {"reasoning_effort", s.ReasoningEffort, other.ReasoningEffort},
		{"evaluator_version", fmt.Sprint(s.Evaluator), fmt.Sprint(other.Evaluator)},
	} {
		if d.Ours != d.Theirs {
			all = append(all, d)
		}
	}
	return all
}

// Job is the part of a state that this package looks after.
type Job struct {
	Options  Options  `json:"options"`
	Settings Settings `json:"settings"`
	// Hidden are the directories that a CLI agent must not read.
	Hidden []string `json:"hidden"`
	// Work is a digest of what is to be done, by which the same command finds its job again.
	Work string `json:"work"`

	keys *secret.Keyring
}

// keyring returns the one that the nodes share while this process runs the job.
func (j *Job) keyring() *secret.Keyring {
	if j.keys == nil {
		j.keys = new(secret.Keyring)
	}
	return j.keys
}

// Study returns j, so that a pointer to a state that embeds a Job is a State.
func (j *Job) Study() *Job { return j }

// State is a pointer to S, which embeds a Job.
type State[S any] interface {
	*S
	Study() *Job
}

// New settles who does a job. Models and effort that are not given are those of
// inherited, if that is from the same agent: another would not know their names.
func New(ctx context.Context, o Options, inherited Settings, hidden ...string) (Job, error) {
	who, err := choose.Agent(o.Agent)
	if err != nil {
		return Job{}, err
	}
	a, s := &o.Agent, Settings{Agent: who.Info().Name, Evaluator: prompt.Version}
	if inherited.Agent == s.Agent {
		a.Model, a.JudgeModel, a.ReasoningEffort = cmp.Or(a.Model, inherited.Model), cmp.Or(a.JudgeModel, inherited.JudgeModel), cmp.Or(a.ReasoningEffort, inherited.ReasoningEffort)
	}
	a.Concurrency = cmp.Or(a.Concurrency, new(defaultConcurrency))
	s.Model, s.JudgeModel, s.ReasoningEffort = a.Model, cmp.Or(a.JudgeModel, a.Model), a.ReasoningEffort
	if s.JudgeModel != s.Model {
		zerolog.Ctx(ctx).Info().Msgf("the model is %s, and the judge %s", cmp.Or(s.Model, "the agent's default"), s.JudgeModel)
	}
	s.Identity, err = agent.Identify(ctx, who, new(secret.Keyring)) // each call reads the login again
	return Job{Options: o, Settings: s, Hidden: batch.DirsToHide(append(hidden, o.WorkDir, o.OutputDir)...)}, err
}

// Start returns the locked job for a state: the unfinished one that has the same work to do, or under Fresh always a new one.
// What is not part of work, a job that is carried on takes from the new state.
func Start[S any, P State[S]](ctx context.Context, f flow.Flow[S], state P, work ...any) (*flow.Job, error) {
	j := state.Study()
	j.Work = digest.Of(j.Settings, work)
	for flag, dir := range map[string]string{"--work-dir": j.Options.WorkDir, "--output-dir": j.Options.OutputDir} {
		if err := disk.CanHold(dir); err != nil {
			return nil, contract.Errorf(contract.CodeInput, "cannot write to %s: %w; give %s a directory that can be written", dir, err, flag)
		}
	}
	if err := generated.MakeDir(j.Options.WorkDir); err != nil {
		return nil, err
	}
	job, err := agent.StartOrContinue(ctx, f, j.Options.WorkDir, *state,
		func(earlier *S) bool {
			return P(earlier).Study().Work == j.Work && !j.Options.Fresh
		},
		func(earlier *S) {
			began := P(earlier).Study().Options
			*earlier = *state
			now := &P(earlier).Study().Options
			now.Fresh, now.WorkRoot = began.Fresh, began.WorkRoot
		})
	if err != nil {
		return nil, err
	}
	if err := job.Keep(); err != nil {
		_ = job.Close()
		return nil, err
	}
	return job, nil
}

// OutputDir returns where to publish. If the project around the job has been moved, that has moved with it.
func (j *Job) OutputDir(job *flow.Job) string {
	o := j.Options
	if rel, err := filepath.Rel(o.WorkDir, o.OutputDir); err == nil && !disk.Exists(disk.Common([]string{o.WorkDir, o.OutputDir})) {
		return filepath.Join(filepath.Dir(job.Dir()), rel)
	}
	return o.OutputDir
}

// Outdated returns the note for a result that was made from an earlier version of a source.
func Outdated(source string) string {
	return source + " has changed since this job began, and the result is of the earlier version; for the present one, give the first command again"
}

func (j *Job) workspaces(job *flow.Job) string {
	return filepath.Join(j.Options.WorkRoot, "workspaces-"+filepath.Base(job.Dir()))
}

// RunBatch is batch.Run for such a job. documents are those that the questions are about:
// a value that occurs in them is no secret, and an answer may have to quote it.
func (j *Job) RunBatch(
	ctx context.Context, job *flow.Job, documents []corpus.Document, work func(*batch.Batch) error,
) (*flow.Suspension, error) {
	for _, document := range documents {
		j.keyring().Exempt(document.Text)
	}
	config := batch.Config{
		Workspaces: j.workspaces(job),
		Sandbox:    j.Options.Sandbox,
		Hidden:     j.Hidden,
		Reuse:      !j.Options.Fresh,
	}
	// The judge's model is part of a judge's key alone, so that another judge reuses the answers.
	config.Setup = digest.Of(j.Settings.Agent, j.Settings.Identity, j.Settings.ReasoningEffort)
	defer func() { _ = os.Remove(config.Workspaces) }() // unless a hand-off has workspaces in it
	return batch.Run(ctx, job, j.Options.Agent, j.keyring(), config, work)
}

// Release is the flow.Flow.Release of such a job.
func Release[S any, P State[S]](job *flow.Job, state *S) []string {
	keep := batch.Release(job, state)
	_ = disk.RemoveAll(P(state).Study().workspaces(job)) // they are in a temporary directory
	return keep
}

// Use returns who did the job, and what its own calls took.
func (j *Job) Use(job *flow.Job) (contract.AgentUse, error) {
	session, err := choose.Session(job, j.Options.Agent, j.keyring())
	if err != nil {
		return contract.AgentUse{}, err
	}
	return session.Use(), nil
}
