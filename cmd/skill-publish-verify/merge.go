package main

import (
	"context"

	"skill-publish-verify/internal/verify/suite"
)

type mergeCmd struct {
	Dirs []string `arg:"" name:"DIR" help:"The --out directories of the shards of suite or smoke, or a directory of those."`
	JSON bool     `help:"Print an envelope."`

	reportFlags `embed:"" group:"Reports:"`
	SARIF       string `group:"Reports:" placeholder:"FILE" help:"Write the findings of smoke as SARIF 2.1.0."`
}

func (m *mergeCmd) Run(ctx context.Context, out *console) error {
	out.json = m.JSON
	files := m.files()
	files.SARIF = absolute(m.SARIF)
	results, err := suite.Merge(ctx, m.Dirs, files)
	if results == nil {
		return err
	}
	return out.conclude(results.Data(), err, results.Text)
}
