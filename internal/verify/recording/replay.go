package recording

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"slices"
	"time"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/verify/casefile"
	"skill-publish-verify/internal/verify/evidence"
)

// Stage is a fresh job to replay in.
type Stage struct {
	Env      *jobenv.Env
	Case     casefile.Case
	Baseline *evidence.Baseline
	Log      evidence.Log
	// Reserved are the names in the job that belong to the runner.
	Reserved []string
}

// Replay does again what the agent did, less its repairs. It returns the run
// record that the agent would have written, and what went differently.
func (r *Recording) Replay(ctx context.Context, stage Stage) (contract.RunRecord, []contract.Finding, error) {
	p := &player{Recording: r, stage: stage, baseline: stage.Baseline, markers: newMarkers(stage.Env, stage.Case), results: make([]*evidence.Step, len(r.Steps)), firstRepair: len(r.Steps)}
	record := contract.RunRecord{Answer: "This is a replay. The recorded answer was: " + cmp.Or(p.markers.show(r.Answer), "(none)")}
	if digest(p.baseline.SkillMD) != r.SkillMD || p.markers.hide(stage.Case.Demand) != r.Demand {
		p.note(contract.KindRecordingStale, skill.FileName, "SKILL.md or the demand has changed since the recording, and a replay repeats the old commands all the same")
	}
	if len(r.Steps) == 0 {
		p.note(contract.KindRecordingEmpty, "steps", "the recording has no steps, so the verdict covers only copying, installing and preflight")
		return record, p.findings, nil
	}
	p.before = scan(stage.Env.Dir, stage.Reserved)
	if err := p.play(ctx); err != nil {
		return record, nil, err
	}
	excused := p.compareSteps()
	record.Artifacts = p.findArtifacts(excused)
	if record.Outcome = p.outcome(); r.Problem != "" && cmp.Or(r.Outcome, contract.OutcomeDone) != contract.OutcomeDone {
		record.Problem = "When it was recorded: " + p.markers.show(r.Problem)
	}
	p.compareVariables()
	return record, p.findings, nil
}

type player struct {
	*Recording
	stage    Stage
	baseline *evidence.Baseline
	markers  markers
	// results has what each step did today; nil for one that was a repair.
	results []*evidence.Step
	// written are the files that came out of the recording.
	written []string
	// before is the job as the replay found it.
	before snapshot
	// unmade are about files that the agent reworked, and that today's skill had not made by then.
	unmade []contract.Finding
	// current is the step being played, and firstRepair the first that lacks something.
	current, firstRepair int
	findings             []contract.Finding
}

func (p *player) note(kind contract.Kind, subject, message string) {
	p.findings = append(p.findings, contract.Finding{
		Kind: kind, Severity: contract.SeverityNote, Subject: subject, Message: message, Fix: "To have an agent try today's skill, verify it again with --record.",
	})
}

func (p *player) skipped(subject, what string) {
	p.firstRepair = min(p.firstRepair, p.current)
	p.note(contract.KindRepairSkipped, subject, what+" was the agent's own doing, and was not replayed")
}

func (p *player) play(ctx context.Context) (err error) {
	// joins[i] ends the overlapping steps that had ended before step i began.
	joins := make([][]func() error, len(p.Steps)+1)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	join := func(i int) (err error) {
		for _, f := range joins[i] {
			err = errors.Join(err, f())
		}
		joins[i] = nil
		return err
	}
	defer func() {
		if err != nil {
			cancel()
		}
		for i := range joins {
			err = errors.Join(err, join(i))
		}
	}()
	for i, step := range p.Steps {
		p.current = i
		if err := errors.Join(join(i), p.apply(step.Before), ctx.Err()); err != nil {
			return err
		}
		argv := p.withoutRepair(step, p.markers.showArgv(step.Argv))
		if argv == nil {
			continue
		}
		zerolog.Ctx(ctx).Debug().Msgf("step %d of %d: %s", i+1, len(p.Steps), shell.Join(step.Argv))
		wait := p.start(ctx, i, argv)
		at := min(i+1+max(0, step.Overlaps), len(p.Steps))
		if joins[at] = append(joins[at], wait); at == i+1 && !evidence.Ended(step.ExitCode) {
			if err := join(at); err != nil {
				return err
			}
		}
		select {
		case <-time.After(min(time.Duration(step.PauseMS)*time.Millisecond, maxPause)):
		case <-ctx.Done():
		}
	}
	p.current = len(p.Steps)
	return errors.Join(join(len(p.Steps)), p.apply(p.After), ctx.Err())
}

// start starts step i, and returns a function that waits for it, or ends it if the agent did.
func (p *player) start(ctx context.Context, i int, argv []string) (wait func() error) {
	step := p.Steps[i]
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan error, 1)
	var result evidence.Step
	go func() {
		var err error
		result, err = p.stage.Log.Run(ctx, p.stage.Env, evidence.Call{Argv: argv, Timeout: cmp.Or(time.Duration(step.TimeoutMS)*time.Millisecond, evidence.DefaultTimeout)})
		done <- err
	}()
	return func() error {
		defer cancel()
		if evidence.Ended(step.ExitCode) {
			cancel()
		}
		err := <-done
		p.results[i] = &result
		p.markers = append(renamed(step.Names, p.markers.hide(result.Stdout)), p.markers...)
		return err
	}
}

// apply writes what the agent wrote. A file that cannot be written shows in the step that needs it.
func (p *player) apply(recorded Changes) error {
	root, err := os.OpenRoot(p.stage.Env.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	c := recorded.rewritten(p.markers.show)
	for _, name := range c.paths() {
		if slices.ContainsFunc(p.stage.Reserved, func(r string) bool { return disk.Within(r, path.Clean(name)) }) {
			return contract.Errorf(contract.CodeInput, "the recording writes to %s, which is the runner's own; record the case again", name)
		}
	}
	p.expect(c.Reworked)
	var errs []error
	for _, name := range c.Removed {
		errs = append(errs, root.RemoveAll(name))
	}
	for _, name := range c.Directories {
		errs = append(errs, root.MkdirAll(name, 0o755))
	}
	for _, file := range c.Files {
		// The skill may since have come to ship a file of that name.
		if name := p.baseline.Published(path.Join(root.Name(), file.Path)); name == "" || p.baseline.AsksEdit(name) {
			p.written = append(p.written, file.Path)
			errs = append(errs, root.MkdirAll(path.Dir(file.Path), 0o755), root.WriteFile(file.Path, []byte(file.Text), 0o644))
		}
	}
	for _, name := range c.Executables {
		errs = append(errs, root.Chmod(name, 0o755))
	}
	for _, name := range c.Repairs {
		p.skipped(name, "the change to "+name)
	}
	if err := errors.Join(errs...); disk.Full(err) {
		return err
	}
	return nil
}
