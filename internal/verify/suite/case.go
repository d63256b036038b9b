package suite

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/skill/source"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/sys/tty"
	"skill-publish-verify/internal/verify/casefile"
	"skill-publish-verify/internal/verify/details"
	"skill-publish-verify/nodes"
)

// cases are the units of a suite proper.
type cases struct{ *runner }

func verifyCases(ctx context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	r, err := newRunner(ctx, job, s)
	if err != nil {
		return nil, err
	}
	r.units = cases{r}
	return nil, r.runShard(ctx, s)
}

func (cases) load(ctx context.Context, e entry) (casefile.Case, error) {
	return casefile.Load(ctx, e.Path)
}

// run verifies one case and stores what came of it. An error is one that stops the suite.
func (r *runner) run(ctx context.Context, p planned) (result, error) {
	// A case's own stages are of no interest here, and its warnings need its name.
	ctx = zerolog.Ctx(ctx).Level(zerolog.WarnLevel).With().Str("case", p.Name).Logger().WithContext(ctx)
	began := time.Now()
	res := contract.CaseResult{Case: p.Name}
	job, err := r.open(ctx, &p)
	var outcome *contract.Result
	var d *report.Details
	if err == nil {
		defer job.Close()
		res.Skill = filepath.Base(p.loaded.SkillDir)
		res.WorkDir = job.Dir()
		outcome, d, err = r.verify(ctx, job, p, &res)
	}
	if stop := cmp.Or(ctx.Err(), agent.Fatal(err)); err != nil && stop != nil {
		return result{}, stop
	}
	if disk.Full(err) {
		return result{}, err
	}
	if err != nil {
		r.explain(&res, source.NamedError(ctx, err))
	}
	res.DurationMS = time.Since(began).Milliseconds()
	res.Repeated = p.repeated
	saved := result{Key: p.listed.Key, Suite: r.id(), Result: res}
	if d != nil && dependsOnConditions(d) {
		saved.Setup = r.setup
	}
	saved.Unconfirmed = err == nil && r.needsConfirming(ctx, p, outcome, d)
	if err := p.folder.save(saved, d); err != nil || job == nil {
		return saved, err
	}
	return saved, job.Finish()
}

// dependsOnConditions reports whether more time, or another package index, could change a result.
func dependsOnConditions(d *report.Details) bool {
	timedOut := func(s report.Step) bool { return s.ExitCode == proc.ExitTimeout }
	installFailed := func(f contract.Finding) bool { return f.Kind == contract.KindInstallFailed }
	return slices.ContainsFunc(d.Steps, timedOut) || slices.ContainsFunc(d.Findings, installFailed)
}

// explain makes the result of a case that could not be run to its end.
func (r *runner) explain(res *contract.CaseResult, err error) {
	res.Error = contract.AsError(err)
	// The runner wraps an agent's failure in the advice to resume the case's job, of which the store would not learn.
	cause, wrapped := errors.AsType[*contract.Error](res.Error.Unwrap())
	if wrapped && cause.Code == contract.CodeAgent && r.Out != "" {
		res.Error = contract.Errorf(contract.CodeAgent,
			"%w. Running the suite again carries this case on", cause).Retry()
	}
	res.Verdict = contract.VerdictInconclusive
	res.Reason = tty.Message(res.Error)
	if res.WorkDir != "" {
		res.Findings = details.Findings(res.WorkDir)
	}
}

// open returns the case's job: the one that a stopped run left, whose paid calls need no repeating, or a new one.
func (r *runner) open(ctx context.Context, p *planned) (*flow.Job, error) {
	if p.err != nil {
		return nil, p.err
	}
	// The skill may have been edited since the suite began.
	content, err := r.contents.of(ctx, p.loaded, true)
	if err != nil {
		return nil, err
	}
	if p.earlier.WorkDir != "" && content == p.listed.Content {
		if job, err := flow.Open(ctx, p.earlier.WorkDir); err == nil {
			p.company = max(p.company, p.earlier.Company)
			return job, nil
		}
	}
	p.listed.Content = content
	p.listed.Key = key(p.loaded, content, r.settings)
	options := r.caseOptions()
	if p.company != alone && !options.Replay && !options.Record {
		options.Record = true
		options.ScratchDir = p.folder.path(scratchDir)
		if err := disk.RemoveAll(options.ScratchDir); err != nil {
			return nil, err
		}
	}
	return nodes.Start(ctx, filepath.Dir(r.job.Dir()), p.Path, options)
}

func (r *runner) caseOptions() nodes.Options {
	options := r.Verify
	options.Ignore = slices.DeleteFunc(slices.Clone(options.Ignore), func(pattern string) bool {
		return len(finding.CheckIgnore([]string{pattern})) > 0 // which has been warned of once
	})
	return options
}

// verify runs a case's job, and fills in res if it reaches a verdict.
func (r *runner) verify(
	ctx context.Context, job *flow.Job, p planned, res *contract.CaseResult,
) (*contract.Result, *report.Details, error) {
	if err := r.adopt(job, p); err != nil {
		return nil, nil, err
	}
	outcome, _, err := (*nodes.Session)(r.session).Run(ctx, job)
	if !r.Verify.Replay {
		err = cmp.Or(err, r.renewKey(ctx, job, p))
	}
	if outcome == nil {
		return nil, nil, err
	}
	d, err := details.Load(outcome)
	if err != nil {
		return nil, nil, err
	}
	*res = details.Summary(p.Name, d, outcome)
	return outcome, d, nil
}

// adopt makes a job the case's own, to be kept if the suite's is.
func (r *runner) adopt(job *flow.Job, p planned) error {
	if err := r.noteJob(job, p); err != nil || !r.job.Kept() {
		return err
	}
	return job.Keep()
}

// noteJob lets a later run of the suite find the case's job.
func (r *runner) noteJob(job *flow.Job, p planned) error {
	return p.folder.begin(begun{Key: p.listed.Key, Suite: r.id(), WorkDir: job.Dir(), Company: p.company})
}

// renewKey updates a case's key after its run, which may have made a recording. If the case was
// edited meanwhile, there is no telling which version was copied, so it gets a key that no later run has.
func (r *runner) renewKey(ctx context.Context, job *flow.Job, p planned) error {
	renewed := key(p.loaded, p.listed.Content, r.settings)
	content, _ := r.contents.of(context.WithoutCancel(ctx), p.loaded, true)
	if content != p.listed.Content {
		renewed = "edited during " + filepath.Base(job.Dir())
	}
	if renewed == p.listed.Key {
		return nil
	}
	p.listed.Key = renewed
	return r.noteJob(job, p)
}
