package nodes

import (
	"context"
	"path/filepath"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/lint"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/analysis"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/sys/tty"
	"skill-publish-verify/internal/verify/evidence"
	"skill-publish-verify/internal/verify/observe"
	"skill-publish-verify/internal/verify/smoke"
)

const (
	runScript       = "scripts/run.py"
	probeTimeout    = 10 * time.Second
	schemaHeadRunes = 2000
)

// preflight lints the copy before an agent touches it, and notes how the job
// stands, for the comparison afterwards.
func preflight(ctx context.Context, _ *flow.Job, s *state) (*flow.Suspension, error) {
	if log := s.path(installLogFile); s.Env.Files().Has(log) {
		if err := s.Env.Redactor().Scrub(log); err != nil {
			return nil, err
		}
	}
	sk, err := s.skill()
	if err != nil {
		return nil, unreadableCopy(s, err)
	}
	s.Preflight = contract.Preflight{SkillMDExists: true, HasRunPy: sk.Has(runScript)}
	sources, err := s.Env.Parse(ctx, sk)
	if err != nil {
		return nil, err
	}
	where := analysis.Options{Folder: filepath.Base(s.Case.SkillDir), Origin: s.Case.SkillDir, Installed: true}
	read := analysis.Read(sources, where)
	findings := lint.Check(read)
	leaveOutDirToSkill(s, read)
	s.Unmet = s.Env.Unmet(ctx, read)
	if s.Options.Smoke {
		if err := disk.WriteJSON(s.private(planFile), smoke.Read(read, s.Env)); err != nil {
			return nil, err
		}
	}
	if s.Preflight.HasRunPy && !s.Options.Smoke { // which runs only what the documents have
		if err := probeSchema(ctx, s, sk); err != nil {
			return nil, err
		}
	}
	baseline, err := evidence.TakeBaseline(ctx, s.Env, sk)
	if err != nil {
		return nil, err
	}
	baseline.Findings = findings
	return nil, startObserving(ctx, s, baseline)
}

// unreadableCopy quotes the install's log, which cleanup is about to remove.
func unreadableCopy(s *state, err error) error {
	log, _ := s.Env.Files().ReadFile(s.path(installLogFile))
	return contract.Errorf(contract.CodePreflight, "cannot read the job's copy of the skill: %w; "+
		"check that installing does not remove SKILL.md. The log ends:%w",
		err, tty.LinesOf(excerpt.LastLines(s.Env.Redactor().Replace(string(log)), 10)))
}

func startObserving(ctx context.Context, s *state, baseline *evidence.Baseline) error {
	if err := disk.WriteJSON(s.private(baselineFile), baseline); err != nil {
		return err
	}
	if err := s.prepareLog(ctx); err != nil {
		return err
	}
	if s.Options.Record {
		return s.tape().Start()
	}
	return nil
}

// prepareLog makes a job ready to have its steps observed.
func (s *state) prepareLog(ctx context.Context) error {
	if err := s.Env.Files().MkdirAll(string(s.log())); err != nil {
		return err
	}
	return observe.Prepare(ctx, s.Env)
}

// probeSchema asks scripts/run.py for its schema. How that goes is a fact, never a failure.
func probeSchema(ctx context.Context, s *state, sk *skill.Skill) error {
	s.Env.Ledger.Reap() // the probe of a run that was killed
	c := s.Env.Command(s.Env.Interpreter(), "-B", runScript, "--schema")
	c.Dir = sk.Dir
	c.Timeout = probeTimeout
	result, err := proc.Run(ctx, c)
	if err != nil {
		return err
	}
	s.Preflight.SchemaExitCode = &result.ExitCode
	s.Preflight.SchemaStdoutHead = excerpt.Head(s.Env.Redactor().Output(result.Stdout), schemaHeadRunes)
	s.Env.Ledger.Reap()
	return s.Env.EmptyHome()
}
