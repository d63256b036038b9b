package suite

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/verify/details"
	"skill-publish-verify/nodes"
)

// run verifies one case and stores what came of it. An error is one that stops the suite.
func (r *runner) run(ctx context.Context, p planned) (contract.Verdict, error) {
	// A case's own stages are of no interest here, and its warnings need its name.
	ctx = zerolog.Ctx(ctx).Level(zerolog.WarnLevel).With().Str("case", p.Name).Logger().WithContext(ctx)
	began := time.Now()
	res := contract.CaseResult{Case: p.Name}
	job, err := r.open(ctx, p)
	var d *report.Details
	if err == nil {
		defer job.Close()
		res.Skill, res.WorkDir = filepath.Base(p.loaded.SkillDir), job.Dir()
		d, err = r.verify(ctx, job, p, &res)
	}
	if stop := cmp.Or(ctx.Err(), agent.Halt(err)); err != nil && stop != nil {
		return "", stop
	}
	if disk.Full(err) {
		return "", err
	}
	if err != nil {
		r.explain(&res, err)
	}
	res.DurationMS = time.Since(began).Milliseconds()
	saved := result{Key: p.listed.Key, Suite: r.id(), Result: res}
	if d != nil && (slices.ContainsFunc(d.Steps, func(s report.Step) bool { return s.ExitCode == proc.ExitTimeout }) ||
		slices.ContainsFunc(d.Findings, func(f contract.Finding) bool { return f.Kind == contract.KindInstallFailed })) {
		saved.Conditions = r.conditions
	}
	if err := p.folder.save(saved, d); err != nil || job == nil {
		return res.Verdict, err
	}
	return res.Verdict, job.Finish()
}

// explain makes the result of a case that could not be run to its end.
func (r *runner) explain(res *contract.CaseResult, err error) {
	// The store would not learn of a job that was resumed by itself.
	if contract.AsError(err).Code == contract.CodeAgent && r.Out != "" {
		cause, _, _ := strings.Cut(err.Error(), ". Nothing is lost")
		err = contract.Errorf(contract.CodeAgent, "%s. Running the suite again carries this case on", cause).Retry()
	}
	res.Error = contract.AsError(err)
	if res.Verdict, res.Reason = contract.VerdictInconclusive, res.Error.Message; res.WorkDir != "" {
		res.Findings = details.Findings(res.WorkDir)
	}
}

// open returns the case's job: the one that a stopped run left, whose paid calls need no repeating, or a new one.
func (r *runner) open(ctx context.Context, p planned) (*flow.Job, error) {
	if p.err != nil {
		return nil, p.err
	}
	// The skill may have been edited since the suite began.
	content, err := r.contents.of(ctx, p.loaded, true)
	if err != nil {
		return nil, err
	}
	if p.earlier != "" && content == p.listed.Content {
		if job, err := flow.Open(ctx, p.earlier); err == nil {
			return job, nil
		}
	}
	p.listed.Content, p.listed.Key = content, key(p.loaded, content, r.settings)
	options := r.Verify
	options.Ignore = slices.DeleteFunc(slices.Clone(options.Ignore), func(pattern string) bool {
		return len(finding.CheckIgnore([]string{pattern})) > 0 // which has been warned of once
	})
	return nodes.Start(ctx, filepath.Dir(r.job.Dir()), p.Path, options)
}

func (r *runner) verify(ctx context.Context, job *flow.Job, p planned, res *contract.CaseResult) (*report.Details, error) {
	note := func() error { return p.folder.begin(begun{Key: p.listed.Key, Suite: r.id(), WorkDir: job.Dir()}) }
	err := note()
	if err == nil && r.job.Kept() {
		err = job.Keep()
	}
	if err != nil {
		return nil, err
	}
	outcome, _, err := nodes.Run(ctx, job)
	// The run may have made a recording, which is part of the key. And if the case was
	// edited meanwhile, there is no telling which version was copied, so no later run may reuse this one.
	if !r.Verify.Replay {
		before := p.listed.Key
		content, _ := r.contents.of(context.WithoutCancel(ctx), p.loaded, true)
		if p.listed.Key = key(p.loaded, p.listed.Content, r.settings); content != p.listed.Content {
			p.listed.Key = "edited during " + filepath.Base(job.Dir())
		}
		if p.listed.Key != before {
			err = cmp.Or(err, note())
		}
	}
	if outcome == nil {
		return nil, err
	}
	d, err := details.Load(outcome)
	if err == nil {
		*res = details.Summary(p.Name, d, outcome)
		return d, nil
	}
	return nil, err
}
