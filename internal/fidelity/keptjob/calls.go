package keptjob

import (
	"context"
	"os"
	"path/filepath"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent/batch"
	"skill-publish-verify/internal/agent/choose"
	"skill-publish-verify/internal/fidelity/corpus"
	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/secret"
)

// RunBatch is batch.Run for a kept job. documents are those that the questions are about.
// A value that occurs in them is not redacted as a secret, since an answer may have to quote it.
func (s *State) RunBatch(
	ctx context.Context, job *flow.Job, documents []corpus.Document, work func(*batch.Batch) error,
) (*flow.Suspension, error) {
	for _, document := range documents {
		s.keyring().Exempt(document.Text)
	}
	config := batch.Config{
		Workspaces: s.workspaces(job),
		Sandbox:    s.Options.Sandbox,
		Hidden:     s.Hidden,
		Reuse:      !s.Options.Fresh,
		// Models are left out: each call's key has its own, so a change of judge still reuses the answers.
		Setup: digest.Of(s.Settings.Agent, s.Settings.Identity, s.Settings.ReasoningEffort),
	}
	defer func() { _ = os.Remove(config.Workspaces) }() // fails, as it should, while a hand-off has workspaces in it
	return batch.Run(ctx, job, s.Options.Agent, s.keyring(), config, work)
}

// AgentUse returns who did the job, and what its calls took, reused ones aside.
func (s *State) AgentUse(job *flow.Job) (contract.AgentUse, error) {
	session, err := choose.Session(job, s.Options.Agent, s.keyring())
	if err != nil {
		return contract.AgentUse{}, err
	}
	return session.Use(), nil
}

// Release is the flow.Flow.Release of a kept job.
func Release[S any, P FlowState[S]](job *flow.Job, state *S) []string {
	keep := batch.Release(job, state)
	_ = disk.RemoveAll(P(state).shared().workspaces(job)) // what is left is in a temporary directory
	return keep
}

func (s *State) workspaces(job *flow.Job) string {
	return filepath.Join(s.Options.WorkRoot, "workspaces-"+filepath.Base(job.Dir()))
}

// keyring returns the one that the nodes share while this process runs the job.
func (s *State) keyring() *secret.Keyring {
	if s.keys == nil {
		s.keys = new(secret.Keyring)
	}
	return s.keys
}
