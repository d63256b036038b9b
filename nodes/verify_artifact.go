package nodes

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/filetype"
	"skill-publish-verify/internal/verify/details"
	"skill-publish-verify/internal/verify/evidence"
	"skill-publish-verify/internal/verify/observe"
)

const factsFormat = 1

// verifyArtifact gathers the facts of the run into verify_facts.json, and reaches the verdict.
func verifyArtifact(ctx context.Context, _ *flow.Job, s *state) (*flow.Suspension, error) {
	run, err := loadRun(s)
	if err != nil {
		return nil, err
	}
	var record contract.RunRecord
	if err := disk.ReadJSON(s.private(acceptedFile), &record); err != nil {
		return nil, err
	}
	if err := checkSecrets(ctx, s, run.Steps); err != nil {
		return nil, err
	}

	facts := gather(s, record, run)
	run.Record = facts.RunRecord
	run.Artifacts = facts.Artifacts
	envelopeFromOwnSteps := len(record.Steps) > 0 && facts.RunRecord.Envelope != nil
	run.ClaimsEnvelope = record.Envelope != nil || envelopeFromOwnSteps
	s.Judgment = judge(ctx, s, run)
	facts.Judgment = s.Judgment

	if s.Options.Record {
		if err := saveRecording(ctx, s, run); err != nil {
			return nil, err
		}
	}
	return nil, saveFacts(s, facts)
}

// loadRun returns what was observed of the run, without the agent's account of it.
func loadRun(s *state) (*evidence.Run, error) {
	run := &evidence.Run{Env: s.Env, Install: s.Install, Replayed: s.Replayed}
	var err error
	if run.Baseline, err = s.baseline(); err != nil {
		return nil, err
	}
	if run.Steps, err = s.log().Steps(); err != nil {
		return nil, err
	}
	err = disk.ReadJSON(s.private(unobservedFile), &run.Unobserved)
	if errors.Is(err, fs.ErrNotExist) { // only a CLI agent tells what it ran without exec
		return run, nil
	}
	return run, err
}

func judge(ctx context.Context, s *state, run *evidence.Run) contract.Judgment {
	j := contract.Judgment{Evidence: contract.EvidenceSelfReported, Sandbox: s.Env.Sandbox.Kind}
	if len(run.Steps) > 0 {
		j.Evidence = contract.EvidenceObserved
	}
	j.Findings = finding.Settle(run.Findings(ctx), slices.Concat(s.Case.Ignore, s.Options.Ignore))
	j.Verdict, j.Reason = finding.Verdict(j.Findings, run.Record.Outcome, map[bool]string{false: "the run left no artifact, no answer and no step that succeeded"}[run.Worked()])
	if j.Verdict == contract.VerdictPass && run.LeftScriptsUntried() {
		j.Reason += "; but no command called one of the skill's scripts"
	}
	return j
}

func saveFacts(s *state, facts *contract.Facts) error {
	if err := disk.WriteJSON(s.path(factsFile), facts); err != nil {
		return err
	}
	verified := strings.ReplaceAll(report.VerifiedFacts(facts), s.Env.Dir+"/", "")
	if err := disk.WriteFile(s.private(verifiedFile), []byte(verified), 0o600); err != nil {
		return err
	}
	return details.Save(s.Env.Dir, facts, s.Env.Redactor())
}

// gather returns the facts that take no judging, and sets the summary.
func gather(s *state, record contract.RunRecord, run *evidence.Run) *contract.Facts {
	facts := &contract.Facts{
		FormatVersion: factsFormat,
		SandboxNote:   s.Env.SandboxNote,
		Replay:        s.Options.Replay,
		Skill:         filepath.Base(s.Case.SkillDir),
		Demand:        s.Case.Demand,
		Install:       s.Install.Install,
		Preflight:     s.Preflight,
		LeftOut:       run.Baseline.Tree.LeftOut,
		WorkDirTree:   evidence.Listing(s.Env.Dir, flow.PrivateDir(""), jobenv.SlashTmpDir),
		RunRecord: contract.ReportedRun{
			Answer:   record.Answer,
			Outcome:  cmp.Or(record.Outcome, contract.OutcomeDone),
			Problem:  record.Problem,
			Steps:    record.Steps,
			Envelope: record.Envelope,
		},
	}
	for _, name := range s.Artifacts {
		facts.Artifacts = append(facts.Artifacts, filetype.Describe(s.path(name)))
	}
	for _, u := range run.Unobserved {
		facts.Unobserved = append(facts.Unobserved, u.Line)
	}
	var completed []contract.Step
	for _, step := range run.Steps {
		facts.ObservedSteps = append(facts.ObservedSteps, step.ObservedStep)
		if !observe.Ended(step.ExitCode) {
			completed = append(completed, contract.Step{ExitCode: &step.ExitCode, Stdout: step.Stdout})
		}
	}
	if len(record.Steps) > 0 {
		completed = record.Steps
	}
	s.Summary = summarize(&facts.RunRecord, completed)
	s.Summary.ArtifactCount = len(facts.Artifacts)
	facts.EnvelopeOK = s.Summary.EnvelopeOK
	evidence.Redact(facts, s.Env.Redactor())
	return facts
}

// summarize reads the last exit code from steps, and the envelope too if the run has none.
func summarize(run *contract.ReportedRun, steps []contract.Step) (summary contract.Summary) {
	for i := len(steps) - 1; i >= 0 && run.Envelope == nil; i-- {
		if found := evidence.Envelopes(steps[i].Stdout); len(found) > 0 {
			run.Envelope = found[len(found)-1]
		}
	}
	if len(steps) > 0 {
		summary.ExitCode = steps[len(steps)-1].ExitCode
	}
	summary.EnvelopeOK = evidence.EnvelopeOK(run.Envelope)
	return summary
}
