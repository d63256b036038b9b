// Package keptjob starts and runs the jobs of dataset and eval. Their agent calls are many and cost
// money, so a job's directory is kept after it ends, and later jobs reuse the calls that it finished.
package keptjob

import (
	"context"
	"path/filepath"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/generated"
	"skill-publish-verify/internal/sys/secret"
)

// Options are those that every kept job has. Paths are absolute.
type Options struct {
	// WorkDir holds the jobs.
	WorkDir string `json:"work_dir"`
	// WorkRoot holds the agents' workspaces, away from the corpus.
	WorkRoot  string `json:"work_root"`
	OutputDir string `json:"output_dir"`
	// Fresh reuses no call of another job.
	Fresh   bool                  `json:"fresh,omitempty"`
	Agent   contract.AgentOptions `json:"agent"`
	Sandbox string                `json:"sandbox"`
}

// State is the part of a flow's state that all kept jobs share. The flow's own state embeds it.
type State struct {
	Options  Options  `json:"options"`
	Settings Settings `json:"settings"`
	// Hidden are the directories that a CLI agent must not read.
	Hidden []string `json:"hidden"`
	// Work is a digest of what is to be done, by which the same command finds its job again.
	Work string `json:"work"`

	keys *secret.Keyring
}

// FlowState is a pointer to a flow's state S, which embeds a State.
type FlowState[S any] interface {
	*S
	shared() *State
}

func (s *State) shared() *State { return s }

// Start returns a locked job for state. If an unfinished job has the same settings and the same work,
// and Fresh is not set, that job is continued with the new state. Otherwise a new job is made.
func Start[S any, P FlowState[S]](ctx context.Context, f flow.Flow[S], state P, work ...any) (*flow.Job, error) {
	s := state.shared()
	s.Work = digest.Of(s.Settings, work)
	if err := s.Options.prepareDirs(); err != nil {
		return nil, err
	}
	same := func(earlier *S) bool {
		return !s.Options.Fresh && P(earlier).shared().Work == s.Work
	}
	adopt := func(earlier *S) {
		original := P(earlier).shared().Options
		*earlier = *state
		// A job that began fresh stays so, and a hand-off's workspaces are already below its WorkRoot.
		options := &P(earlier).shared().Options
		options.Fresh = original.Fresh
		options.WorkRoot = original.WorkRoot
	}
	job, err := agent.StartOrContinue(ctx, f, s.Options.WorkDir, *state, same, adopt)
	if err != nil {
		return nil, err
	}
	if err := job.Keep(); err != nil {
		_ = job.Close()
		return nil, err
	}
	return job, nil
}

// prepareDirs makes WorkDir. It checks OutputDir too, so that no call is paid for whose result cannot be published.
func (o Options) prepareDirs() error {
	if err := checkWritable("--work-dir", o.WorkDir); err != nil {
		return err
	}
	if err := checkWritable("--output-dir", o.OutputDir); err != nil {
		return err
	}
	return generated.MakeDir(o.WorkDir)
}

func checkWritable(flag, dir string) error {
	if err := disk.CanHold(dir); err != nil {
		return contract.Errorf(contract.CodeInput,
			"cannot write to %s: %w; give %s a directory that can be written", dir, err, flag)
	}
	return nil
}

// OutputDir returns where to publish. If the project that held both the job and
// Options.OutputDir has been moved, that is the same place in the moved project.
func (s *State) OutputDir(job *flow.Job) string {
	o := s.Options
	project := disk.Common([]string{o.WorkDir, o.OutputDir})
	rel, err := filepath.Rel(o.WorkDir, o.OutputDir)
	if err != nil || disk.Exists(project) {
		return o.OutputDir
	}
	return filepath.Join(filepath.Dir(job.Dir()), rel)
}

// OutdatedNote returns the note for a result whose source, a corpus or a skill, was edited while the job ran.
func OutdatedNote(source string) string {
	return source + " has changed since this job began, and the result is of the earlier version; " +
		"for the present one, give the first command again"
}
