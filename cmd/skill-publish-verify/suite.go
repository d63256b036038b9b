package main

import (
	"context"
	"runtime"

	"skill-publish-verify/flow"
	"skill-publish-verify/internal/verify/suite"
)

type suiteCmd struct {
	Paths  []string    `arg:"" optional:"" name:"PATH" help:"Case files, directories of them, or evals/evals.json files; by default verify.cases."`
	Out    string      `placeholder:"DIR" help:"Keep the results here, and reuse those of cases that have not changed."`
	Fresh  bool        `help:"Run every case, whatever --out holds."`
	Shard  suite.Shard `placeholder:"I/N" help:"Run one of N stable shares, counted from 0; then see merge."`
	Keep   bool        `help:"Keep each case's whole job directory."`
	Strict bool        `hidden:"" help:"A suite is always strict; a single case's flag does no harm."`
	JSON   bool        `help:"Print an envelope."`

	changedFlag `embed:""`
	reportFlags `embed:"" group:"Reports:"`
	githubFlag  `embed:"" group:"Reports:"`
	caseFlags   `embed:"" set:"concurrency=4, and in a replay two for each processor"`
}

func (s *suiteCmd) Run(ctx context.Context, out *console) error {
	out.json = s.JSON
	out.github = s.GitHub
	verify, err := s.options()
	if err != nil {
		return err
	}
	if verify.Replay && verify.Agent.Concurrency == nil { // with no model to wait for, the processors are the limit
		verify.Agent.Concurrency = new(2 * runtime.NumCPU())
	}
	return out.begin(ctx, s.Keep, func(root string) (*flow.Job, error) {
		return suite.Start(ctx, root, s.Paths, suite.Options{
			Verify: verify,
			Out:    absolute(s.Out),
			Fresh:  s.Fresh || s.Update,
			Shard:  s.Shard,
			Files:  s.files(),

			ChangedSince: s.ChangedSince,
		})
	})
}
