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
)

const factsFormat = 1

// verifyArtifact gathers the facts of the run into verify_facts.json, and reaches the verdict.
func verifyArtifact(ctx context.Context, _ *flow.Job, s *state) (*flow.Suspension, error) {
	var record contract.RunRecord
	baseline, baselineErr := s.baseline()
	steps, stepsErr := s.log().Steps()
	if err := errors.Join(baselineErr, stepsErr, disk.ReadJSON(s.private(acceptedFile), &record)); err != nil {
		return nil, err
	}
	if err := checkSecrets(ctx, s, steps); err != nil {
		return nil, err
	}
	facts := gather(s, record, steps)
	facts.LeftOut = baseline.Tree.LeftOut
	var unobserved []evidence.Unobserved
	if err := disk.ReadJSON(s.private(unobservedFile), &unobserved); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, u := range unobserved {
		facts.Unobserved = append(facts.Unobserved, u.Line)
	}

	run := &evidence.Run{
		Env: s.Env, Baseline: baseline, Install: s.Install, Steps: steps, Unobserved: unobserved, Replayed: s.Replayed,
		Record: facts.RunRecord, ClaimsEnvelope: record.Envelope != nil || len(record.Steps) > 0 && facts.RunRecord.Envelope != nil, Artifacts: facts.Artifacts,
	}
	s.Judgment = contract.Judgment{Evidence: contract.EvidenceSelfReported, Sandbox: s.Env.Sandbox.Kind}
	if len(steps) > 0 {
		s.Judgment.Evidence = contract.EvidenceObserved
	}
	s.Judgment.Findings = finding.Settle(run.Findings(ctx), slices.Concat(s.Case.Ignore, s.Options.Ignore))
	s.Judgment.Verdict, s.Judgment.Reason = finding.Verdict(s.Judgment.Findings, facts.RunRecord.Outcome, run.Worked())
	if s.Judgment.Verdict == contract.VerdictPass && run.LeftScriptsUntried() {
		s.Judgment.Reason += "; but no command called one of the skill's scripts"
	}
	facts.Judgment = s.Judgment

	if s.Options.Record {
		if err := saveRecording(ctx, s, run); err != nil {
			return nil, err
		}
	}
	verified := strings.ReplaceAll(report.VerifiedFacts(facts), s.Env.Dir+"/", "")
	return nil, errors.Join(
		disk.WriteJSON(s.path(factsFile), facts),
		disk.WriteFile(s.private(verifiedFile), []byte(verified), 0o600),
		details.Save(s.Env.Dir, facts, s.Env.Redactor()))
}

// gather returns the facts that take no judging, and sets the summary.
func gather(s *state, record contract.RunRecord, observed []evidence.Step) *contract.Facts {
	facts := &contract.Facts{
		FormatVersion: factsFormat,
		SandboxNote:   s.Env.SandboxNote,
		Replay:        s.Options.Replay,
		Skill:         filepath.Base(s.Case.SkillDir),
		Demand:        s.Case.Demand,
		Install:       s.Install.Install,
		Preflight:     s.Preflight,
		RunRecord:     contract.ReportedRun{Answer: record.Answer, Outcome: cmp.Or(record.Outcome, contract.OutcomeDone), Problem: record.Problem, Steps: record.Steps, Envelope: record.Envelope},
		WorkDirTree:   evidence.Listing(s.Env.Dir, flow.PrivateDir(""), jobenv.SlashTmpDir),
	}
	for _, name := range s.Artifacts {
		facts.Artifacts = append(facts.Artifacts, filetype.Describe(s.path(name)))
	}
	var seen []contract.Step
	for _, step := range observed {
		if facts.ObservedSteps = append(facts.ObservedSteps, step.ObservedStep); !evidence.Ended(step.ExitCode) {
			seen = append(seen, contract.Step{ExitCode: &step.ExitCode, Stdout: step.Stdout})
		}
	}
	if len(record.Steps) > 0 {
		seen = record.Steps
	}
	s.Summary = summarize(&facts.RunRecord, seen)
	s.Summary.ArtifactCount, facts.EnvelopeOK = len(facts.Artifacts), s.Summary.EnvelopeOK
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
