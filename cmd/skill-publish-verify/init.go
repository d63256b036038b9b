package main

import (
	"context"
	"io"

	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/scaffold"
	"skill-publish-verify/internal/sys/disk"
)

type initCmd struct {
	Dir    string `arg:"" optional:"" default:"." name:"DIR" help:"A folder in the repository; by default the current one."`
	Action string `placeholder:"OWNER/NAME[@REF]" help:"The GitHub repository with this program's source, for the workflow."`
	JSON   bool   `help:"Print an envelope."`
}

func (i *initCmd) Run(ctx context.Context, out *console) error {
	out.json = i.JSON
	result, err := scaffold.Init(ctx, disk.ExpandHome(i.Dir), i.Action)
	if err != nil {
		return err
	}
	return out.conclude(result, nil, func(w io.Writer) error { return report.Initialized(w, result) })
}
