package nodes

import (
	"context"
	"path/filepath"

	"github.com/rs/zerolog"

	"skill-publish-verify/flow"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/skill/needs"
)

// installDeps installs what the skill declares. Only where no agent follows the documents does it add what those name.
func installDeps(ctx context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	return nil, s.install(ctx, job.Progress().Status)
}

func (s *state) install(ctx context.Context, status func(string)) error {
	sk, err := s.skill()
	if err != nil {
		return err
	}
	log, err := s.Env.Files().Create(s.path(installLogFile))
	if err != nil {
		return err
	}
	defer log.Close()
	options := jobenv.InstallOptions{
		Disabled: s.Options.NoInstall,
		Timeout:  s.Options.InstallTimeout,
		Log:      log,
		Status:   status,
	}
	if s.Options.Smoke {
		options.Documented = needs.Read(sk)
		options.Folder = filepath.Base(s.Case.SkillDir)
	}
	s.Install, err = s.Env.Install(ctx, sk, options)
	if failures := s.Install.Failures; len(failures) > 0 && !s.Options.NoInstall {
		zerolog.Ctx(ctx).Warn().Msgf("%d not installed, first %s (%s); see %s",
			len(failures), failures[0].Dep, failures[0].Reason, s.path(installLogFile))
	}
	return err
}
