package suite

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/verify/details"
	"skill-publish-verify/nodes"
)

// Cases share the machine: its ports, its processors, and without bubblewrap its /tmp. What a case prints does not
// reliably show that another was in its way. So a result other than a pass is stored as unconfirmed, and once
// the other cases have ended, it is put to the test alone.

// company says what may get in the way of one run of a case.
type company int

const (
	alone company = iota
	// afterOthers is a run with no other at the same time. One before it may have left a port closing.
	afterOthers
	// withOthers is a run beside other cases, or one that needs a port that is known to be closing.
	withOthers
)

// companyOf returns the company in which some number of cases first run.
func (r *runner) companyOf(cases int) company {
	switch {
	case cases <= 1:
		return alone
	case r.session.Concurrency() == 1:
		return afterOthers
	}
	return withOthers
}

// needsConfirming reports whether a case might have had a better result with the machine to itself.
func (r *runner) needsConfirming(ctx context.Context, p planned, outcome *contract.Result, d *report.Details) bool {
	ranCommands := len(d.Steps) > 0 || len(d.Unobserved) > 0 || outcome.Verify.ExitCode != nil
	if outcome.Verdict == contract.VerdictPass || !ranCommands || slices.ContainsFunc(d.Findings, failsAnywhere) {
		return false
	}
	return p.company == withOthers || p.company == afterOthers && len(r.closingPortsOf(ctx, p, d)) > 0
}

// failsAnywhere reports whether a finding is an error that no other case can have caused:
// one that reading the skill shows, or the lack of a package or a program.
func failsAnywhere(f contract.Finding) bool {
	kind, _ := finding.Lookup(f.Kind)
	isLack := kind.About == finding.Package || kind.About == finding.Program
	return f.Severity == contract.SeverityError && (kind.From == finding.FromLint || isLack)
}

// confirm settles a case's unconfirmed result. No other case may be running.
func (r *runner) confirm(ctx context.Context, p planned) (result, error) {
	first, err := p.folder.load()
	if err != nil {
		return first, err
	}
	d, err := p.folder.details()
	if err != nil {
		return first, err
	}
	d = cmp.Or(d, new(report.Details))
	p.repeated = true
	if p.earlier.WorkDir == first.Result.WorkDir { // only a later attempt is worth carrying on
		p.earlier = begun{}
	}
	if r.Verify.Replay {
		return r.replayAlone(ctx, p, first, d)
	}
	return r.confirmAgentRun(ctx, p, first, d)
}

// replayAlone replaces the result of a replay with that of another.
func (r *runner) replayAlone(ctx context.Context, p planned, first result, d *report.Details) (result, error) {
	zerolog.Ctx(ctx).Info().Msgf("%s did not pass among other cases; replaying it alone", p.Name)
	p.company = alone
	// Most servers can take a port that is closing, so the wait is spared until it is seen to be needed.
	if len(r.closingPortsOf(ctx, p, d)) > 0 {
		p.company = withOthers
	}
	second, err := r.run(ctx, p)
	if err != nil {
		return second, err
	}
	r.discard(ctx, first.Result.WorkDir)
	if !second.Unconfirmed {
		return second, nil
	}
	if err := r.awaitPorts(ctx, p, d); err != nil {
		return result{}, err
	}
	p.company = alone
	third, err := r.run(ctx, p)
	if err == nil {
		r.discard(ctx, second.Result.WorkDir)
	}
	return third, err
}

// confirmAgentRun repeats the agent's commands, which is free. Only if they end otherwise is the agent paid again.
func (r *runner) confirmAgentRun(ctx context.Context, p planned, first result, d *report.Details) (result, error) {
	log := zerolog.Ctx(ctx)
	log.Info().Msgf("%s did not pass among other cases; repeating its commands alone, with no agent", p.Name)
	portWasClosing := len(r.closingPortsOf(ctx, p, d)) > 0
	verdict, again := r.replayCommands(ctx, p)
	portMayMatter := !portWasClosing || verdict != contract.VerdictPass
	if portWasClosing && sameResult(d, again) {
		if err := r.awaitPorts(ctx, p, d); err != nil {
			return result{}, err
		}
		_, again = r.replayCommands(ctx, p)
	}
	if err := ctx.Err(); err != nil {
		return result{}, err
	}
	if sameResult(d, again) {
		first.Unconfirmed = false
		return first, p.folder.confirm(first)
	}
	if portMayMatter { // the replay may have left it closing
		if err := r.awaitPorts(ctx, p, d); err != nil {
			return result{}, err
		}
	}
	log.Warn().Msgf("%s: a replay alone did not bear the result out, so another case may have been in its way; "+
		"asking the agent again, which takes 2 more calls", p.Name)
	p.company = alone
	return r.run(ctx, p)
}

// replayCommands replays an agent's run. A replay that cannot be had has no verdict, and empty details.
func (r *runner) replayCommands(ctx context.Context, p planned) (contract.Verdict, *report.Details) {
	ctx = zerolog.Ctx(ctx).Level(zerolog.Disabled).WithContext(ctx) // the case's warnings have been given
	options := r.caseOptions()
	options.Agent = contract.AgentOptions{}
	options.Record = false
	options.Replay = true
	if !r.Verify.Record {
		options.ScratchDir = p.folder.path(scratchDir)
	}
	job, err := nodes.Start(ctx, filepath.Dir(r.job.Dir()), p.Path, options)
	if err != nil {
		return "", new(report.Details)
	}
	defer r.discard(ctx, job.Dir())
	defer job.Close()
	outcome, _, _ := nodes.Run(ctx, job) // a verdict other than pass comes with an error
	if outcome == nil {
		return "", new(report.Details)
	}
	again, _ := details.Load(outcome) // with an error, it still has the findings
	return outcome.Verdict, again
}

// sameResult reports whether a replay met a fault or a lack that the run met, or if each step did just the same.
func sameResult(run, replay *report.Details) bool {
	for _, f := range run.Findings {
		// A replay takes the agent's word over from the run, and so cannot bear it out.
		if !decides(f) || f.Kind == contract.KindAgentReported {
			continue
		}
		same := func(other contract.Finding) bool { return decides(other) && other.Cause == f.Cause }
		if f.Cause != "" && slices.ContainsFunc(replay.Findings, same) {
			return true
		}
	}
	return len(run.Steps) > 0 && slices.EqualFunc(run.Steps, replay.Steps, func(a, b report.Step) bool {
		return a.ExitCode == b.ExitCode && a.HiddenFailure == b.HiddenFailure &&
			a.Stdout == b.Stdout && a.Stderr == b.Stderr
	})
}

// decides reports whether a finding keeps a run from passing.
func decides(f contract.Finding) bool { return f.Severity == contract.SeverityError || f.Machine }

// discard removes a job whose result is of no more use.
func (r *runner) discard(ctx context.Context, dir string) {
	// A stored result may be from another machine.
	if !r.job.Kept() && disk.Within(filepath.Dir(r.job.Dir()), dir) {
		_ = flow.Remove(ctx, dir, reap) // clean takes what is left
	}
}

// reap ends the processes that a killed job left.
func reap(dir string) { jobenv.LedgerIn(flow.PrivateDir(dir)).Reap() }
