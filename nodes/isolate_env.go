package nodes

import (
	"context"
	"errors"
	"path/filepath"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
)

// isolateEnv gives the job a fresh venv, an empty home, its own variables and a sandbox.
func isolateEnv(ctx context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	return nil, s.isolate(ctx, job.Dir())
}

// isolate builds the environment in dir. Its commands do not see the folders in hidden.
func (s *state) isolate(ctx context.Context, dir string, hidden ...string) error {
	// A path into the author's own copy must not work, as it will not for a user.
	hidden = append(hidden, skill.Top(s.Case.SkillDir, s.Options.Alone))
	if s.Options.Smoke {
		disk.Disposable(dir)                                        // it is quicker to run again than to keep safe
		hidden = append(hidden, filepath.Join(dir, installLogFile)) // it has the address of the user's index
	}
	env, err := jobenv.Create(ctx, dir, jobenv.Options{
		Private:    flow.PrivateDir(dir),
		Python:     s.Options.Python,
		Skill:      s.Case.SkillDir,
		Installer:  s.Options.Installer,
		Pass:       s.Case.Env,
		Sandbox:    s.Options.Sandbox,
		Executable: s.Options.Executable,
		Sealed:     s.Options.Smoke,
		Hidden:     hidden,
	})
	if _, explained := errors.AsType[*contract.Error](err); explained {
		return err
	}
	if err != nil {
		return contract.Errorf(contract.CodeIsolate,
			"cannot build the job's environment: %w; check that the work root is writable and has room", err)
	}
	env.Keys = s.runtime.keys
	s.Env = env
	return nil
}
