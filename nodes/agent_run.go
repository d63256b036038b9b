package nodes

import (
	"context"
	"errors"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/delivery"
	"skill-publish-verify/internal/disk"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/recording"
	"skill-publish-verify/internal/self"
)

// agentRun waits for an agent to use the skill and to deliver a run record.
func agentRun(ctx context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	if s.Options.Replay {
		return nil, replayRun(ctx, job, s)
	}
	if job.Waiting() {
		if err := acceptRun(ctx, s); !errors.Is(err, delivery.ErrAbsent) {
			return nil, err
		}
		zerolog.Ctx(ctx).Warn().Msgf("%s has not been written yet", s.path(runRecordFile))
	}
	brief := &contract.RunBrief{
		Brief:                   contract.Brief{Node: nodeAgentRun, BriefPath: s.path(runBriefFile)},
		Demand:                  s.Case.Demand,
		ExecCmd:                 self.Command("exec", job.Dir(), "--"),
		SkillDir:                s.path(jobenv.SkillDir),
		VenvDir:                 s.Env.Venv(),
		Python:                  s.Env.Interpreter(),
		Install:                 s.Install.Install,
		InstallDepsLogPath:      s.path(installLogFile),
		Preflight:               s.Preflight,
		RunRecordFile:           s.path(runRecordFile),
		RunRecordRequiredFields: []string{"artifacts"},
		RunRecordOptionalFields: []string{"steps", "envelope", "answer", "outcome"},
		RunRecordStepFields:     []string{"command", "exit_code", "stdout", "stderr"},
		ArtifactsMustUnder:      job.Dir(),
		CwdMustBe:               job.Dir(),
	}
	if s.Options.Record {
		brief.RecordingPath = recording.PathFor(s.Case.Path)
	}
	for _, input := range s.Case.Inputs {
		brief.Inputs = append(brief.Inputs, s.path(inputsDir, input.Name))
	}
	return handOff(job, &brief.Brief, brief)
}

// acceptRun validates the run record, and sets it aside for the next node.
func acceptRun(ctx context.Context, s *state) error {
	run, err := delivery.ReadRun(ctx, s.path(runRecordFile), reserved)
	if err != nil {
		return err
	}
	s.Artifacts, s.Keep = run.Artifacts, run.Keep
	return disk.WriteJSON(s.private(acceptedFile), run.Record)
}
