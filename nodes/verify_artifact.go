package nodes

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	goruntime "runtime"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/policy"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/filetype"
	"skill-publish-verify/internal/verify/details"
	"skill-publish-verify/internal/verify/envelope"
	"skill-publish-verify/internal/verify/evidence"
	"skill-publish-verify/internal/verify/observe"
	"skill-publish-verify/internal/verify/recording"
	"skill-publish-verify/internal/verify/rules"
)

const factsFormat = 1

// verifyArtifact gathers the facts of the run into verify_facts.json, and reaches the verdict.
func verifyArtifact(ctx context.Context, running *flow.Job, s *state) (*flow.Suspension, error) {
	if len(s.Options.Conditions) > 0 {
		clearSideJobs(s)
	}
	job, err := loadJob(s)
	if err != nil {
		return nil, err
	}
	var record contract.RunRecord
	if err := disk.ReadJSON(s.private(acceptedFile), &record); err != nil {
		return nil, err
	}
	if err := checkSecrets(ctx, s, job.Steps); err != nil {
		return nil, err
	}
	run, err := evidence.Gather(ctx, job)
	if err != nil {
		return nil, err
	}

	facts := listFacts(s, record, job, run.Skill)
	run.Install = s.Install.Installation
	run.Unmet = s.Unmet
	run.Replayed = s.Replayed
	if run.Plan, err = s.plan(); err != nil {
		return nil, err
	}
	run.Record = facts.RunRecord
	envelopeFromOwnSteps := len(record.Steps) > 0 && facts.RunRecord.Envelope != nil
	run.ClaimsEnvelope = record.Envelope != nil || envelopeFromOwnSteps
	s.Judgment = judge(run, s)
	if err := tryConditions(ctx, running, s, run, job.Baseline); err != nil {
		return nil, err
	}
	s.Judgment.Sandbox = s.Env.Sandbox.Kind
	evidence.RedactJudgment(&s.Judgment, s.Env.Redactor())
	facts.Judgment = s.Judgment

	if s.Options.Record {
		taped := recording.Taped{Run: run, Case: s.Case, Baseline: job.Baseline, Listed: job.Artifacts}
		if s.Options.recordsForUser() { // a suite replays its own to see whether a failure was a matter of chance
			taped.Judgment = &s.Judgment
		}
		if err := saveRecording(ctx, s, taped); err != nil {
			return nil, err
		}
	}
	notes, err := s.replayNotes()
	if err == nil && s.Options.Update {
		err = saveUpdate(ctx, s, notes.Update)
	}
	if err != nil {
		return nil, err
	}
	return nil, saveFacts(s, facts, details.Shown{Artifacts: job.Artifacts, Images: notes.Images})
}

// judge never gives the replay of an unchanged skill a better verdict than its recording has.
func judge(run *rules.Run, s *state) contract.Judgment {
	var outcome policy.Outcome
	if !s.Options.Smoke { // whose caller applies the policy, to the skills that get no job too
		run.Counted = func(all []contract.Finding) (counted []contract.Finding) {
			counted, outcome = s.Policy.Apply(all, policy.Evidence{Skill: run.Skill.Skill})
			return counted
		}
	}
	ignore := slices.Concat(s.Case.Ignore, s.Options.Ignore)
	j := rules.Judge(run, ignore)
	if j.Verdict != contract.VerdictFail && len(s.Standing) > 0 {
		run.Replayed = slices.Concat(run.Replayed, s.Standing)
		j = rules.Judge(run, ignore)
	}
	if j.Baselined = outcome.Baselined; j.Baselined > 0 && j.Verdict == contract.VerdictPass {
		j.Reason += "; the baseline excuses some known faults"
	}
	return j
}

// loadJob returns what was stored of the run, without the agent's account of it.
func loadJob(s *state) (job evidence.Job, err error) {
	job = evidence.Job{Env: s.Env, Case: s.Case}
	for _, name := range s.Artifacts {
		job.Artifacts = append(job.Artifacts, filetype.Describe(s.path(name)))
	}
	if job.Baseline, err = s.baseline(); err != nil {
		return job, err
	}
	if job.Steps, err = s.log().Steps(s.Env); err != nil {
		return job, err
	}
	err = disk.ReadJSON(s.private(unobservedFile), &job.Unobserved)
	if errors.Is(err, fs.ErrNotExist) { // only a CLI agent tells what it ran without exec
		return job, nil
	}
	return job, err
}

func saveFacts(s *state, facts *contract.Facts, shown details.Shown) error {
	if err := disk.WriteJSON(s.path(factsFile), facts); err != nil {
		return err
	}
	verified := strings.ReplaceAll(report.VerifiedFacts(facts), s.Env.Dir+"/", "")
	if err := disk.WriteFile(s.private(verifiedFile), []byte(verified), 0o600); err != nil {
		return err
	}
	return details.Save(s.Env.Dir, facts, shown, s.Env.Redactor())
}

// listFacts returns the facts that take no judging, and sets the summary.
func listFacts(s *state, record contract.RunRecord, job evidence.Job, published *rules.Skill) *contract.Facts {
	facts := &contract.Facts{
		FormatVersion: factsFormat,
		SandboxNote:   s.Env.SandboxNote,
		Replay:        s.Options.Replay,
		Skill:         filepath.Base(s.Case.SkillDir),
		Source:        s.Case.Source,
		Case:          s.casePath(),
		Demand:        s.Case.Demand,
		Install:       s.Install.Install,
		Preflight:     s.Preflight,
		LeftOut:       published.LeftOut,
		Unmet:         s.Unmet,
		Artifacts:     slices.Clone(job.Artifacts),
		WorkDirTree:   evidence.Listing(s.Env.Dir, flow.PrivateDir(""), jobenv.SlashTmpDir),
		RunRecord: contract.ReportedRun{
			Answer:   record.Answer,
			Outcome:  cmp.Or(record.Outcome, contract.OutcomeDone),
			Problem:  record.Problem,
			Steps:    record.Steps,
			Envelope: record.Envelope,
		},
	}
	facts.Trace, facts.TraceNote = traceOf(s, job.Steps)
	for _, u := range job.Unobserved {
		facts.Unobserved = append(facts.Unobserved, u.Line)
	}
	var completed []contract.Step
	for _, step := range job.Steps {
		facts.ObservedSteps = append(facts.ObservedSteps, published.Show(step))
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

// traceOf returns the least that was in force for any step, and why.
func traceOf(s *state, steps []observe.Step) (trace contract.Trace, note string) {
	for _, step := range steps {
		if step.Trace != contract.TraceProcesses {
			return contract.TraceInterpreters, step.TraceNote
		}
	}
	if len(steps) == 0 && (s.Options.untraced() || goruntime.GOOS != "linux") {
		return contract.TraceInterpreters, ""
	}
	return contract.TraceProcesses, ""
}

// summarize reads the last exit code from steps, and the envelope too if the run has none.
func summarize(run *contract.ReportedRun, steps []contract.Step) (summary contract.Summary) {
	for i := len(steps) - 1; i >= 0 && run.Envelope == nil; i-- {
		if found := envelope.Find(steps[i].Stdout); len(found) > 0 {
			run.Envelope = found[len(found)-1]
		}
	}
	if len(steps) > 0 {
		summary.ExitCode = steps[len(steps)-1].ExitCode
	}
	summary.EnvelopeOK = envelope.OK(run.Envelope)
	return summary
}
