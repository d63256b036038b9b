package nodes

import (
	"context"
	"errors"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/skill"
)

// isolateEnv gives the job a fresh venv, an empty home, its own variables and a sandbox.
func isolateEnv(ctx context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	env, err := jobenv.Create(ctx, job.Dir(), jobenv.Options{
		Private:    flow.PrivateDir(job.Dir()),
		Python:     s.Options.Python,
		Skill:      s.Case.SkillDir,
		Installer:  s.Options.Installer,
		Pass:       s.Case.Env,
		Sandbox:    s.Options.Sandbox,
		Executable: s.Options.Executable,
		// A path into the author's own copy must not work, as it will not for a user.
		Hidden: []string{skill.Top(s.Case.SkillDir, s.Options.Alone)},
	})
	if _, explained := errors.AsType[*contract.Error](err); explained {
		return nil, err
	}
	if err != nil {
		return nil, contract.Errorf(contract.CodeIsolate,
			"cannot build the job's environment: %w; check that the work root is writable and has room", err)
	}
	env.Keys = s.runtime.keys
	s.Env = env
	return nil, nil
}
