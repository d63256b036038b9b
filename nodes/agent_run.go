package nodes

import (
	"context"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/skill/usage"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/verify/evidence"
	"skill-publish-verify/internal/verify/recording"
	"skill-publish-verify/internal/verify/submission"
)

// agentRun has an agent use the skill and deliver a run record.
func agentRun(ctx context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	if s.Options.Replay {
		return nil, replayRun(ctx, job, s)
	}
	if s.Options.Smoke {
		return nil, smokeRun(ctx, job, s)
	}
	skillDir, host := s.hostView()
	brief := runBrief(job, s, skillDir, host)
	reply, suspension, err := assign(ctx, job, s, assignment{
		role: "run", brief: brief, common: &brief.Brief, file: brief.RunRecordFile,
		subject: runSubject{brief, host, disk.IsDir(s.path(jobenv.OutDir))},
		accept:  func() error { return acceptRun(ctx, s) },
		undo:    func() error { return rewind(ctx, job, s) },
	})
	if suspension != nil || err != nil || len(reply.Tools) == 0 {
		return suspension, err
	}
	var unobserved []evidence.Unobserved
	secrets := s.Env.Redactor()
	for _, call := range reply.Tools {
		u := evidence.Unobserved{
			Line:     secrets.Replace(call.Command),
			Output:   secrets.Replace(call.Output),
			ExitCode: call.ExitCode,
		}
		if u.Line != "" && u.Bypasses(s.Env.Tool()) {
			unobserved = append(unobserved, u)
		}
	}
	return nil, disk.WriteJSON(s.private(unobservedFile), unobserved)
}

// runSubject is what the instructions for a run are written about.
type runSubject struct {
	*contract.RunBrief
	Host      usage.Host
	HasOutDir bool
}

// hostView returns the real folder of the job's copy, and what a host would do to its text.
func (s *state) hostView() (skillDir string, host usage.Host) {
	sk, err := s.skill()
	if err != nil { // an agent has removed SKILL.md, which must not keep its record from being accepted
		return s.path(jobenv.SkillDir), usage.Host{Placeholders: map[string]string{}}
	}
	return sk.Dir, usage.HostText(sk)
}

func runBrief(job *flow.Job, s *state, skillDir string, host usage.Host) *contract.RunBrief {
	brief := &contract.RunBrief{
		Brief:                   contract.Brief{Node: nodeAgentRun, BriefPath: s.path(runBriefFile)},
		Demand:                  s.Case.Demand,
		ExecCmd:                 shell.Join([]string{s.Env.Tool(), "exec", job.Dir(), "--"}),
		SkillDir:                skillDir,
		VenvDir:                 s.Env.Venv(),
		Python:                  s.Env.Interpreter(),
		Install:                 s.Install.Install,
		InstallDepsLogPath:      s.path(installLogFile),
		Preflight:               s.Preflight,
		RunRecordFile:           s.path(runRecordFile),
		RunRecordRequiredFields: []string{"artifacts"},
		RunRecordOptionalFields: []string{"steps", "envelope", "answer", "outcome", "problem"},
		RunRecordStepFields:     []string{"command", "exit_code", "stdout", "stderr"},
		ArtifactsMustUnder:      job.Dir(),
		CwdMustBe:               job.Dir(),
		Placeholders:            host.Placeholders,
		Unmet:                   s.Unmet,
		TmpDir:                  s.Env.SlashTmp(),
	}
	if s.Options.recordsForUser() {
		brief.RecordingPath = recording.PathFor(s.Case.Path)
	}
	for _, input := range s.Case.Inputs {
		brief.Inputs = append(brief.Inputs, s.path(inputsDir, input.Name))
	}
	return brief
}

// acceptRun validates the run record, and sets it aside for the next node.
func acceptRun(ctx context.Context, s *state) error {
	run, err := submission.ReadRun(ctx, s.path(runRecordFile), reserved)
	if err != nil {
		return err
	}
	s.Artifacts = run.Artifacts
	s.Keep = run.Keep
	return disk.WriteJSON(s.private(acceptedFile), run.Record)
}
