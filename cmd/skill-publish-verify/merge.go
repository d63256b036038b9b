package main

import (
	"context"

	"skill-publish-verify/internal/verify/suite"
)

type mergeCmd struct {
	Dirs []string `arg:"" name:"DIR" help:"The --out directories of a suite's shards, or a directory of those."`
	JSON bool     `help:"Print an envelope."`

	reportFlags `embed:"" group:"Reports:"`
}

func (m *mergeCmd) Run(ctx context.Context, out *console) error {
	out.json = m.JSON
	cases, err := suite.Merge(ctx, m.Dirs, m.files())
	if cases == nil {
		return err
	}
	return out.conclude(cases.Suite, err, cases.Text)
}
