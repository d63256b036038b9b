package suite

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/conditions"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lint"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/analysis"
	"skill-publish-verify/internal/skill/source"
	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/tty"
	"skill-publish-verify/internal/verify/casefile"
	"skill-publish-verify/internal/verify/details"
	"skill-publish-verify/internal/verify/smoke"
	"skill-publish-verify/nodes"
)

// nothingToTry is the reason for the pass of a skill that was only read.
const nothingToTry = "reading found no error, and the documents have no command of the skill's own to try"

// skills are the units of smoke. Their jobs are sealed, so none can be in another's way, and no result needs confirming.
type skills struct {
	*runner
	reader *lint.Reader
	// onlyOne is set if there is no other skill, and so room to show what its job is doing.
	onlyOne bool
	// tried names the conditions of the skill in hand.
	tried []string
}

func trySkills(ctx context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	r, err := newRunner(ctx, job, s)
	if err != nil {
		return nil, err
	}
	options := lint.Options{Ignore: r.Verify.Ignore, Alone: r.Verify.Alone, Env: jobenv.Options{Python: r.Verify.Python}}
	reader, err := lint.NewReader(ctx, options, &skill.Lister{Alone: r.Verify.Alone})
	if err != nil {
		return nil, err
	}
	r.units = skills{runner: r, reader: reader, onlyOne: len(s.Cases) == 1}
	r.setup = digest.Of(r.setup, r.Verify.InstallTimeout)
	if err := r.runShard(ctx, s); err != nil {
		return nil, err
	}
	return nil, concludePolicies(job, s, r.policies)
}

func (skills) load(_ context.Context, e entry) (casefile.Case, error) {
	return casefile.Case{SkillDir: e.Path}, nil
}

// run reads a skill, and gives it a job only if there is something to try.
func (s skills) run(ctx context.Context, p planned) (result, error) {
	// What a job would warn of is among its findings.
	ctx = zerolog.Ctx(ctx).Level(zerolog.Disabled).WithContext(ctx)
	began := time.Now()
	if b := p.folder.begun(); b.Suite == s.id() { // nothing in it was paid for
		s.discard(ctx, b.WorkDir)
	}
	decided, err := s.policies.For(p.Path)
	if err != nil {
		return result{}, err
	}
	s.tried = decided.Conditions
	linted, read := s.reader.Read(ctx, lint.Found{Path: p.Name, Dir: p.Path}, s.contents.git)
	saved := result{Suite: s.id()}
	saved.Result = contract.CaseResult{Case: p.Name, Skill: linted.Name, Findings: linted.Findings}
	d := &report.Details{Findings: linted.Findings}
	skipped, idle := idleCommands(read)
	switch {
	case linted.Error != nil:
		err = linted.Error
	case !idle:
		d, err = s.try(ctx, p, &saved)
	default:
		saved.Commands = skipped
		s.readConditions(&saved.Result, read, "the documents have no command of the skill's own to try")
		d.Findings = saved.Result.Findings
		judgeUntried(&saved.Result, nil)
	}
	if ctx.Err() != nil {
		return result{}, ctx.Err()
	}
	if stopsAll(err) {
		return result{}, err
	}
	if err != nil {
		s.readConditions(&saved.Result, read, "the skill could not be tried")
		judgeUntried(&saved.Result, source.NamedError(ctx, err))
	}
	applyPolicy(decided, read, &saved)
	if d != nil {
		d.Findings = saved.Result.Findings
	}
	saved.Result.DurationMS = time.Since(began).Milliseconds()
	// If it was edited since its digest was taken, there is no telling which version this result is of.
	if content, _ := s.contents.ofSkill(ctx, s.contents.lister, p.Path); content != p.listed.Content {
		p.listed.Key = "edited during " + s.id()
	}
	saved.Key = p.listed.Key
	return saved, p.folder.save(saved, d)
}

// readConditions judges what reading can of a skill that had no job. read may be nil.
func (s skills) readConditions(res *contract.CaseResult, read *analysis.Analysis, whyUntried string) {
	selected, _ := conditions.Select(s.tried) // the names have been checked
	res.Conditions = nil
	for _, c := range selected {
		if !c.ByReading || read == nil {
			untried := contract.TriedCondition{Name: c.Name, Result: contract.ConditionUntried, Reason: whyUntried}
			res.Conditions = append(res.Conditions, untried)
		}
	}
	if read != nil && len(selected) > 0 {
		findings, tried := lint.Conditions(read, selected)
		res.Findings = finding.Settle(slices.Concat(res.Findings, findings), s.Verify.Ignore)
		res.Conditions = append(res.Conditions, tried...)
	}
}

// stopsAll reports whether an error is the machine's or the command line's, so that every job would meet it.
func stopsAll(err error) bool {
	if err == nil {
		return false
	}
	code := contract.AsError(err).Code
	return code == contract.CodeIsolate || code == contract.CodeUsage || disk.Full(err)
}

// idleCommands is smoke.Idle for a skill that may not have been read.
func idleCommands(a *analysis.Analysis) (skipped []contract.TriedCommand, idle bool) {
	if a == nil {
		return nil, true
	}
	steps, idle := smoke.Idle(a)
	for _, step := range steps {
		skipped = append(skipped, contract.TriedCommand{
			File: step.File, Line: step.Line, Command: step.Command, Reached: contract.ReachedSkipped, Reason: step.Skip,
		})
	}
	return skipped, idle
}

// judgeUntried gives a verdict on what reading found, which stands even if err kept the commands from being tried.
func judgeUntried(res *contract.CaseResult, err error) {
	doubt := ""
	if err != nil {
		res.Error = contract.AsError(err)
		doubt = tty.Message(res.Error)
	}
	res.Verdict, res.Reason = finding.Verdict(res.Findings, contract.OutcomeDone, doubt)
	if res.Verdict == contract.VerdictPass {
		res.Reason = nothingToTry
	}
}

// try takes a skill through a job, and fills in saved if that reaches a verdict.
func (s skills) try(ctx context.Context, p planned, saved *result) (*report.Details, error) {
	options := s.caseOptions()
	options.Conditions = s.tried
	job, err := nodes.StartSmoke(filepath.Dir(s.job.Dir()), p.Path, options)
	if err != nil {
		return nil, err
	}
	defer s.discard(context.WithoutCancel(ctx), job.Dir())
	defer job.Close()
	if err := s.adopt(job, p); err != nil {
		return nil, err
	}
	if s.job.Kept() {
		saved.Result.WorkDir = job.Dir()
	}
	if s.onlyOne {
		job.ShowProgress(asStatus{s.job.Progress()})
	}
	outcome, _, err := nodes.Run(ctx, job)
	if outcome == nil {
		return nil, err
	}
	d, err := details.Load(outcome)
	if err != nil {
		return nil, err
	}
	saved.Result.Verdict = outcome.Verdict
	saved.Result.Reason = outcome.Reason
	saved.Result.Findings = d.Findings // the outcome has only the first few
	saved.Result.Conditions = outcome.Conditions
	saved.Commands = outcome.Commands
	if dependsOnConditions(d) {
		saved.Setup = s.setup
	}
	return d, job.Finish()
}
