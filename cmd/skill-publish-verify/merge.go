package main

import (
	"context"

	"skill-publish-verify/internal/verify/suite"
)

type mergeCmd struct {
	Dirs []string `arg:"" name:"DIR" help:"The --out directories of the shards of suite or smoke, or a directory of those."`
	JSON bool     `help:"Print an envelope."`

	findingReportFlags `embed:"" group:"Reports:"`
}

func (m *mergeCmd) Run(ctx context.Context, out *console) error {
	out.json = m.JSON
	out.github = m.GitHub
	results, err := suite.Merge(ctx, m.Dirs, m.files())
	if results == nil {
		return err
	}
	return out.conclude(results.Data(), err, results.Text)
}
