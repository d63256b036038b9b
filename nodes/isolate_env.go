package nodes

import (
	"context"
	"errors"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/jobenv"
)

// isolateEnv gives the job a fresh venv, an empty home and its own variables.
func isolateEnv(ctx context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	env, err := jobenv.Create(ctx, job.Dir(), jobenv.Options{
		Private: flow.PrivateDir(job.Dir()), Python: s.Options.Python, Installer: s.Options.Installer, Pass: s.Case.Env,
	})
	if _, explained := errors.AsType[*contract.Error](err); err != nil && !explained {
		err = contract.Errorf(contract.CodeIsolate, "cannot build the job's environment: %w; check that the work root and your cache directory are writable", err)
	}
	s.Env = env
	return nil, err
}
