package recording

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/verify/casefile"
	"skill-publish-verify/internal/verify/observe"
	"skill-publish-verify/internal/verify/output"
	"skill-publish-verify/internal/verify/rules"
)

// Stage is a fresh job to replay in.
type Stage struct {
	Env   *jobenv.Env
	Case  casefile.Case
	Skill *rules.Skill
	// SkillDigest names the published files, and ShippedDigest those and the plugin's.
	SkillDigest, ShippedDigest string
	// Untraced does without a trace of processes.
	Untraced bool
	Log      observe.Log
	// Reserved are the names in the job that belong to the runner.
	Reserved []string
	// Status is told of each step as it starts. It may be nil.
	Status func(string)

	// Adjust may change a step before it is run. It may be nil.
	Adjust func(observe.Call) observe.Call
	// Again plays the recording in another job, for the nth time from 0. If it is nil, no noise is observed.
	Again func(ctx context.Context, n int) (Results, error)
	// Survey describes every delivered file that the skill writes, and not only those that the recording describes.
	// That takes a look at the job's files after each step.
	Survey bool
	// Update accepts today's results. It needs Survey.
	Update bool
}

// Report is what came of a replay.
type Report struct {
	// Record is what the agent would have written.
	Record contract.RunRecord
	// Findings say what went differently.
	Findings []contract.Finding
	// Standing are for a replay that would otherwise be judged better than the recorded run of the same skill.
	Standing []contract.Finding
	Results  Results
	Changes  []Change
	// Update is set if the stage asks for one, and no step or file was lost.
	Update *Update
}

// Replay does again what the agent did, without its repairs, and compares that with the recording.
func (r *Recording) Replay(ctx context.Context, stage Stage) (*Report, error) {
	p := newPlayer(r, stage)
	answer := cmp.Or(p.markers.expand(r.Answer), "(none)")
	report := &Report{Record: contract.RunRecord{Answer: "This is a replay. The recorded answer was: " + answer}}
	if p.skillMDChanged() || p.demandChanged() {
		p.report(note(contract.KindRecordingStale, skill.FileName,
			"SKILL.md or the demand has changed since the recording, "+
				"and a replay repeats the old commands all the same"))
	}
	if len(r.Steps) == 0 {
		p.report(note(contract.KindRecordingEmpty, "steps",
			"the recording has no steps, so the verdict covers only copying, installing and preflight"))
	} else if err := p.replay(ctx, report); err != nil {
		return nil, err
	}
	report.Findings = p.findings
	report.Standing = p.standing()
	if stage.Update && !p.stale && !p.diverged() { // whatever the user has chosen to ignore
		report.Update = p.update(report.Results, report.Changes)
	}
	return report, nil
}

func (p *player) replay(ctx context.Context, report *Report) (err error) {
	if err := p.run(ctx); err != nil || p.stale {
		return err
	}
	p.compareSteps()
	found := p.matchArtifacts()
	report.Record.Artifacts = p.compareArtifacts(found)
	report.Results = p.resultsWith(found)
	if !p.diverged() {
		if report.Changes, err = p.findChanges(ctx, report.Results); err != nil {
			return err
		}
	}
	if (p.diverged() || len(report.Changes) > 0) && p.checkIgnoredWord() {
		return nil
	}
	if !p.stage.Update {
		p.reportChanges(report.Changes)
	}
	p.excuseSharedTmp()
	report.Record.Outcome = p.outcome()
	if p.recorded.Problem != "" && !p.recorded.done() {
		report.Record.Problem = "When it was recorded: " + p.expand(p.recorded.Problem)
	}
	p.compareVariables(len(report.Changes) > 0)
	return nil
}

// Play is Replay with nothing compared. It also returns each step as it was observed; nil for one that was left out.
func (r *Recording) Play(ctx context.Context, stage Stage) (Results, []*observe.Step, error) {
	p := newPlayer(r, stage)
	if err := p.run(ctx); err != nil {
		return Results{}, nil, err
	}
	return p.resultsWith(p.matchArtifacts()), p.results, nil
}

func (p *player) run(ctx context.Context) error {
	if !p.recorded.OutDir {
		_ = os.Remove(filepath.Join(p.stage.Env.Dir, jobenv.OutDir)) // so that a recorded mkdir works
	}
	if err := p.prepareSlashTmp(); err != nil {
		return err
	}
	p.initial = p.scan()
	tmpBefore := p.scanSharedTmp()
	if err := p.play(ctx); err != nil {
		return err
	}
	return p.collectSharedTmp(tmpBefore)
}

// resultsWith describes what the steps printed, and the artifacts that were found.
func (p *player) resultsWith(found *artifactMatcher) Results {
	results := Results{Steps: make([]StepResult, len(p.results)), Artifacts: slices.Clone(p.recorded.Artifacts)}
	results.Machine = machineWords(p.stage.Env)
	for i, observed := range p.results {
		if observed != nil {
			results.Steps[i] = resultOf(*observed, p.summarize(*observed), p.clean)
		}
	}
	files := newDescriber(p.stage.Env.Dir, found.now, p.clean)
	for i, a := range p.recorded.Artifacts {
		results.Artifacts[i].Contents = nil
		made, exists := found.counterparts[p.expand(a.Path)]
		if !exists || len(a.Contents) == 0 && !p.stage.Survey {
			continue
		}
		results.Artifacts[i].Files = countBelow(found.now, made, found.changed)
		results.Artifacts[i].Contents = files.describe(made, func(name string) bool {
			return p.authorship[name] || !p.stage.Survey && found.now[name] != p.initial[name]
		})
	}
	return results
}

// player holds the state of one replay.
type player struct {
	recorded *Recording
	stage    Stage
	skill    *rules.Skill
	markers  markers
	secrets  secretValues
	renames  renames
	// words grows with each step, as it did when the recording was made.
	words vocabulary
	// redirectsTmp is set if the job's own folder is put in place of /tmp, and sharesTmp if that cannot be done.
	redirectsTmp, sharesTmp bool
	// initial is the job as it was before the first step.
	initial observe.Snapshot
	// current is the index of the step being played.
	current int
	// firstRepair is the index of the first step at which a repair was left out, or the number of steps if none was.
	firstRepair int
	// results has what each step did in the replay; nil for one that was left out.
	results []*observe.Step
	// written are the files whose content came from the recording, and not from a step.
	written []string
	// lostOutputs are findings about the files that the agent edited or moved, and the skill did not make this time.
	lostOutputs []contract.Finding
	// agentStepBroke is set if a step that does not run the skill failed after a repair was left out.
	agentStepBroke bool
	// stale is set once a step has shown that the recording is out of date.
	stale bool
	clean output.Clean
	// authorship is filled in only for a survey.
	authorship authorship
	findings   []contract.Finding
}

func newPlayer(r *Recording, stage Stage) *player {
	secrets := valuesOf(stage.Env)
	all := newMarkers(stage.Env, stage.Case)
	all.list = append(all.list, secrets.markersFor(r)...)
	return &player{
		recorded:    r,
		stage:       stage,
		skill:       stage.Skill,
		markers:     all,
		words:       vocabularyOf(stage.Skill),
		secrets:     secrets,
		clean:       all.cleaner(stage.Env),
		authorship:  authorship{},
		firstRepair: len(r.Steps),
		results:     make([]*observe.Step, len(r.Steps)),
	}
}

// adapt returns recorded text with this run's names and places in it. Its markers are left.
func (p *player) adapt(text string) string {
	text = p.renames.apply(text)
	if p.redirectsTmp {
		return redirectTmp(text)
	}
	return text
}

func (p *player) expand(text string) string { return p.markers.expand(p.adapt(text)) }

func (p *player) scan() observe.Snapshot { return scan(p.stage.Env.Dir, p.stage.Reserved) }

func (p *player) skillMDChanged() bool { return textDigest(p.skill.Text) != p.recorded.SkillMD }

// demandChanged redacts both demands, since an earlier release stored one as it was.
func (p *player) demandChanged() bool {
	secrets := p.stage.Env.Redactor().KeysOnly()
	return secrets.Replace(p.markers.insert(p.stage.Case.Demand)) != secrets.Replace(p.recorded.Demand)
}

func (p *player) report(findings ...contract.Finding) { p.findings = append(p.findings, findings...) }

// note returns a finding about something that a replay cannot show, and an agent could.
func note(kind contract.Kind, subject, message string) contract.Finding {
	return contract.Finding{
		Kind:     kind,
		Severity: contract.SeverityNote,
		Subject:  subject,
		Message:  message,
		Fix:      "To have an agent try today's skill, verify it again with --record.",
	}
}
