package recording

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/verify/casefile"
	"skill-publish-verify/internal/verify/observe"
	"skill-publish-verify/internal/verify/rules"
)

// Stage is a fresh job to replay in.
type Stage struct {
	Env   *jobenv.Env
	Case  casefile.Case
	Skill *rules.Skill
	// SkillDigest names the published files.
	SkillDigest string
	// Untraced does without a trace of processes.
	Untraced bool
	Log      observe.Log
	// Reserved are the names in the job that belong to the runner.
	Reserved []string
	// Status is told of each step as it starts. It may be nil.
	Status func(string)
}

// Replay does again what the agent did, without its repairs. It returns the run
// record that the agent would have written, and what went differently.
func (r *Recording) Replay(ctx context.Context, stage Stage) (contract.RunRecord, []contract.Finding, error) {
	p := newPlayer(r, stage)
	answer := cmp.Or(p.markers.expand(r.Answer), "(none)")
	record := contract.RunRecord{Answer: "This is a replay. The recorded answer was: " + answer}
	if p.skillMDChanged() || p.demandChanged() {
		p.report(note(contract.KindRecordingStale, skill.FileName,
			"SKILL.md or the demand has changed since the recording, "+
				"and a replay repeats the old commands all the same"))
	}
	if len(r.Steps) == 0 {
		p.report(note(contract.KindRecordingEmpty, "steps",
			"the recording has no steps, so the verdict covers only copying, installing and preflight"))
		return record, p.findings, nil
	}
	if !r.OutDir {
		_ = os.Remove(filepath.Join(stage.Env.Dir, jobenv.OutDir)) // so that a recorded mkdir works
	}
	if err := p.prepareSlashTmp(); err != nil {
		return record, nil, err
	}
	p.initial = p.scan()
	tmpBefore := p.scanSharedTmp()
	if err := p.play(ctx); err != nil {
		return record, nil, err
	}
	if err := p.collectSharedTmp(tmpBefore); err != nil {
		return record, nil, err
	}
	p.compareSteps()
	record.Artifacts = p.compareArtifacts()
	p.excuseSharedTmp()
	record.Outcome = p.outcome()
	if r.Problem != "" && !r.done() {
		record.Problem = "When it was recorded: " + p.expand(r.Problem)
	}
	p.compareVariables()
	return record, p.findings, nil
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
	findings       []contract.Finding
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
