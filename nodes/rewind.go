package nodes

import (
	"context"

	"skill-publish-verify/flow"
	"skill-publish-verify/internal/sys/disk"
)

// rewind makes the job new again after a run that did not end, so that the next
// one finds nothing that the first installed, repaired or left behind.
func rewind(ctx context.Context, job *flow.Job, s *state) error {
	s.Env.Ledger.Reap()
	if err := disk.Prune(job.Dir(), []string{flow.PrivateDir("")}); err != nil {
		return err
	}
	if err := s.Env.Files().RemoveAll(s.private(tapeDir)); err != nil {
		return err
	}
	type nodeFunc = func(context.Context, *flow.Job, *state) (*flow.Suspension, error)
	for _, node := range []nodeFunc{isolateEnv, copySkill, installDeps, preflight} {
		if _, err := node(ctx, job, s); err != nil {
			return err
		}
	}
	// The steps go last: while there are any, an interrupted replay knows to rewind.
	return s.Env.Files().Prune(string(s.log()), nil)
}
