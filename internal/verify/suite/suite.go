// Package suite verifies many cases with no one attending, each in a job of its
// own. It keeps their results for reuse, runs one share of them, and merges shares.
// To smoke, each skill is a case that has no file.
package suite

import (
	"context"
	"io"
	"path/filepath"
	"slices"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/policy"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/skill/changes"
	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/nodes"
)

// FlowName is what flow.Job.Flow returns for a suite.
const FlowName = "suite"

// Options say how to run a suite. Paths are absolute.
type Options struct {
	Verify nodes.Options `json:"verify"`
	Policy policy.Flags  `json:"policy,omitzero"`
	Out    string        `json:"out,omitempty"`
	// ChangedSince, if set, is a git ref. Only the cases or skills that differ from it are taken.
	ChangedSince string `json:"changed_since,omitempty"`
	// Fresh runs every case, whatever results Out has.
	Fresh bool         `json:"fresh,omitempty"`
	Shard Shard        `json:"shard"`
	Files report.Files `json:"files"`
}

type state struct {
	Options Options `json:"options"`
	Cases   []entry `json:"cases"`
	// Notes say what the search for the cases passed over.
	Notes []string `json:"notes,omitempty"`
	// WithoutCase are the skills with scripts that no case is for.
	WithoutCase []string `json:"without_case,omitempty"`
	// LastNotes are about the repository's configuration and baseline.
	LastNotes []string `json:"last_notes,omitempty"`
}

func (s *state) store(job *flow.Job) store {
	if s.Options.Out != "" {
		return store(s.Options.Out)
	}
	return store(filepath.Join(job.Dir(), s.ownStore()))
}

// ownStore is where in its job a suite without --out keeps its results. Those of smoke go with the job's state.
func (s *state) ownStore() string {
	if s.Options.Verify.Smoke {
		return filepath.Join(flow.PrivateDir(""), "results")
	}
	return "results"
}

func release(_ *flow.Job, s *state) []string { return []string{s.ownStore()} }

var graph = flow.Flow[state]{
	Name:    FlowName,
	Nodes:   []flow.Node[state]{{Name: "verify_cases", Run: verifyCases}, {Name: "write_reports", Run: writeReports}},
	Release: release,
}

// Start returns a locked job for the cases that paths name. If the same suite was interrupted, it is that job.
func Start(ctx context.Context, root string, paths []string, o Options) (*flow.Job, error) {
	if !o.Verify.Replay && !o.Verify.Agent.Driven() {
		return nil, contract.Errorf(contract.CodeUsage,
			"a suite runs unattended, so it needs --agent NAME, --agent-cmd LINE or --replay")
	}
	if err := o.Verify.Check(); err != nil {
		return nil, err
	}
	cases, err := discover(ctx, paths)
	if err != nil {
		return nil, err
	}
	o.Policy = policy.Flags{FailOn: o.Verify.FailOn, Conditions: o.Verify.Conditions, NoBaseline: !o.Verify.Replay}
	policies := policy.NewFinder(o.Policy)
	s := state{Options: o, Cases: cases, WithoutCase: withoutCase(ctx, root, cases, policies)}
	if o.ChangedSince != "" {
		if s.Cases, err = changedCases(ctx, cases, o); err != nil {
			return nil, err
		}
		s.Notes = append(s.Notes, changes.Note(o.ChangedSince, "case", len(s.Cases), len(cases)))
	}
	if s.Cases, err = withoutExcluded(ctx, s.Cases, policies); err != nil {
		return nil, err
	}
	return start(ctx, graph, root, s)
}

func start(ctx context.Context, f flow.Flow[state], root string, s state) (*flow.Job, error) {
	o := s.Options
	if err := o.Files.Check(); err != nil {
		return nil, err
	}
	if o.Out != "" {
		if err := store(o.Out).create(); err != nil {
			return nil, err
		}
	}
	for _, warning := range finding.CheckIgnore(o.Verify.Ignore) {
		zerolog.Ctx(ctx).Warn().Msg(warning)
	}
	adopt := func(earlier *state) {
		earlier.Options.Verify.Agent.AgentLimits = o.Verify.Agent.AgentLimits
		earlier.Options.Files = o.Files
		earlier.WithoutCase = s.WithoutCase
	}
	same := func(earlier *state) bool {
		adopt(earlier)
		return digest.Of(earlier) == digest.Of(s)
	}
	job, err := agent.StartOrContinue(ctx, f, root, s, same, adopt)
	if err != nil && contract.AsError(err).Code == contract.CodeLocked && !o.Verify.Agent.Driven() {
		// Without an agent it is free, so two may run at once.
		return f.Start(root, s)
	}
	return job, err
}

// Results are those of a suite or of smoke.
type Results interface {
	report.Document
	Text(w io.Writer) error
	// Data returns what the envelope holds.
	Data() any
}

// Run carries a suite or smoke on. One that did not pass returns its results together with an error.
func Run(ctx context.Context, job *flow.Job) (Results, error) {
	f := graph
	if job.Flow() == SmokeFlowName {
		f = smokeGraph
	}
	s, _, err := f.Run(ctx, job)
	if s == nil {
		return nil, err
	}
	all, err := s.results(job)
	if err != nil {
		return nil, err
	}
	if err := all.untriable(); err != nil {
		return nil, err
	}
	return all.conclude()
}

func writeReports(_ context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	if len(s.Options.Files.Paths()) == 0 {
		return nil, nil
	}
	all, err := s.results(job)
	if err != nil {
		return nil, err
	}
	results, _ := all.conclude() // Run gives the verdict
	return nil, s.Options.Files.Write(results)
}

func (s *state) results(job *flow.Job) (*collected, error) {
	out := s.store(job)
	share, err := readShardRun(out, out.manifestPath(s.Options.Shard))
	if err != nil {
		return nil, err
	}
	all, err := collect([]shardRun{share})
	if err != nil {
		return nil, err
	}
	all.Shard = s.Options.Shard.String()
	all.updated = s.Options.Policy.UpdateBaseline
	all.notes = slices.Concat(all.notes, s.LastNotes)
	if s.Options.Out != "" || !all.smoke {
		all.Out = string(out)
	}
	return all, nil
}

// judge returns the error for a suite that did not pass. A shard passes once
// each case has a verdict on the skill, so that a scheduler retries only what a retry can mend.
func judge(s contract.Suite) error {
	failed := s.Count(contract.VerdictFail)
	open := s.Count(contract.VerdictInconclusive)
	switch {
	case s.Shard != "" && open > 0:
		return contract.Errorf(contract.CodeNotPassed,
			"%d of the shard's %d cases are inconclusive; data.cases says why; running it again repeats only those",
			open, len(s.Cases))
	case s.Shard == "" && failed+open > 0:
		return contract.Errorf(contract.CodeNotPassed,
			"%d of %d cases did not pass; data.cases has the findings of each, with their fixes", failed+open, len(s.Cases))
	}
	return nil
}
