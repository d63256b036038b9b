// Package suite verifies many cases with no one attending, each in a job of its
// own. It keeps their results for reuse, runs one share of them, and merges shares.
package suite

import (
	"context"
	"path/filepath"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/nodes"
)

// FlowName is what flow.Job.Flow returns for a suite.
const FlowName = "suite"

// ownStore is where in its job a suite without --out keeps its results.
const ownStore = "results"

// Options say how to run a suite. Paths are absolute.
type Options struct {
	Verify nodes.Options `json:"verify"`
	Out    string        `json:"out,omitempty"`
	// Fresh runs every case, whatever results Out has.
	Fresh bool         `json:"fresh,omitempty"`
	Shard Shard        `json:"shard"`
	Files report.Files `json:"files"`
}

type state struct {
	Options Options `json:"options"`
	Cases   []entry `json:"cases"`
}

func (s *state) store(job *flow.Job) store {
	if s.Options.Out != "" {
		return store(s.Options.Out)
	}
	return store(filepath.Join(job.Dir(), ownStore))
}

var graph = flow.Flow[state]{
	Name:    FlowName,
	Nodes:   []flow.Node[state]{{Name: "verify_cases", Run: verifyCases}, {Name: "write_reports", Run: writeReports}},
	Release: func(*flow.Job, *state) []string { return []string{ownStore} },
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
	s := state{o, cases}
	adopt := func(earlier *state) {
		earlier.Options.Verify.Agent.AgentLimits = o.Verify.Agent.AgentLimits
		earlier.Options.Files = o.Files
	}
	same := func(earlier *state) bool {
		adopt(earlier)
		return digest.Of(earlier) == digest.Of(s)
	}
	job, err := agent.StartOrContinue(ctx, graph, root, s, same, adopt)
	if err != nil && contract.AsError(err).Code == contract.CodeLocked && o.Verify.Replay {
		// A replay is free, so two may run at once.
		return graph.Start(root, s)
	}
	return job, err
}

// Run carries a suite on. One that did not pass returns its results together with an error.
func Run(ctx context.Context, job *flow.Job) (*report.Cases, error) {
	s, _, err := graph.Run(ctx, job)
	if s == nil {
		return nil, err
	}
	cases, err := s.results(job)
	if err != nil {
		return nil, err
	}
	return cases, judge(cases.Suite)
}

func writeReports(_ context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	if len(s.Options.Files.Paths()) == 0 {
		return nil, nil
	}
	cases, err := s.results(job)
	if err != nil {
		return nil, err
	}
	return nil, s.Options.Files.Write(cases)
}

func (s *state) results(job *flow.Job) (*report.Cases, error) {
	out := s.store(job)
	share, err := readShardRun(out, out.manifestPath(s.Options.Shard))
	if err != nil {
		return nil, err
	}
	cases, err := collect([]shardRun{share})
	if err != nil {
		return nil, err
	}
	cases.Shard = s.Options.Shard.String()
	cases.Out = string(out)
	return cases, nil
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
