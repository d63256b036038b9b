package main

import (
	"cmp"
	"context"
	"runtime"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/verify/suite"
	"skill-publish-verify/nodes"
)

type smokeCmd struct {
	Paths       []string    `arg:"" name:"PATH" help:"Skills, folders with skills below them, files in skills, .zip or .skill archives, or git URLs."`
	Timeout     duration    `default:"10" placeholder:"SECONDS" help:"The time for one command; by default 10."`
	Concurrency *int        `placeholder:"N" help:"How many skills are tried at once; by default two for each processor."`
	Ignore      []string    `sep:"none" placeholder:"KIND[:SUBJECT]" help:"Drop a finding. May be repeated."`
	Conditions  []string    `placeholder:"all|NAME" help:"Also repeat what worked as on other people's machines."`
	Alone       bool        `help:"Take each skill by itself, even if it ships in a plugin."`
	Out         string      `placeholder:"DIR" help:"Keep the results here, and reuse those of skills that have not changed."`
	Fresh       bool        `help:"Try every skill, whatever --out holds."`
	Shard       suite.Shard `placeholder:"I/N" help:"Try one of N stable shares, counted from 0; then see merge."`
	Keep        bool        `help:"Keep each skill's job directory."`
	JSON        bool        `help:"Print an envelope."`

	changedFlag        `embed:""`
	policyFlags        `embed:"" group:"What counts:"`
	findingReportFlags `embed:"" group:"Reports:"`

	environmentFlags `embed:"" group:"The environment:" set:"auto_sandbox=only bwrap, which alone can seal"`
}

func (s *smokeCmd) Run(ctx context.Context, out *console) error {
	out.json = s.JSON
	out.github = s.GitHub
	if s.Timeout <= 0 {
		return contract.Errorf(contract.CodeUsage, "--timeout must be more than 0, since a server would never end")
	}
	flags, err := s.policy("smoke", s.Paths, s.Conditions)
	if err != nil {
		return err
	}
	options := suite.Options{
		Policy: flags,
		Verify: nodes.Options{
			Python:         s.python(),
			Installer:      s.Installer,
			InstallTimeout: time.Duration(s.InstallTimeout),
			Sandbox:        s.Sandbox,
			Alone:          s.Alone,
			Conditions:     s.Conditions,
			Ignore:         s.Ignore,
			CommandTimeout: time.Duration(s.Timeout),
		},
		Out:   absolute(s.Out),
		Fresh: s.Fresh,
		Shard: s.Shard,
		Files: s.files(),
	}
	options.ChangedSince = s.ChangedSince
	options.Verify.Agent.Concurrency = cmp.Or(s.Concurrency, new(2*runtime.NumCPU()))
	return out.begin(ctx, s.Keep, func(root string) (*flow.Job, error) {
		return suite.StartSmoke(ctx, root, s.Paths, options)
	})
}
