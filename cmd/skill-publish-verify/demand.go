package main

import (
	"context"
	"path/filepath"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/nodes"
)

// demandFlags stand in for a case file.
type demandFlags struct {
	Demand *string  `placeholder:"TEXT" help:"What a user would ask of the skill, in place of a case file. With --record, one is written to verify.cases/."`
	File   []string `sep:"none" placeholder:"PATH" help:"With --demand, an input that the user brings. May be repeated."`
}

func (f demandFlags) startDemand(ctx context.Context, root, skill string, options nodes.Options) (*flow.Job, error) {
	if strings.EqualFold(filepath.Ext(skill), ".json") && disk.IsFile(disk.ExpandHome(skill)) {
		return nil, contract.Errorf(contract.CodeUsage,
			"%s is a case, which has a demand of its own; leave --demand out, or give the skill's folder", skill)
	}
	return nodes.StartCase(ctx, root, contract.Case{SkillPath: skill, Demand: *f.Demand, Files: f.File}, options)
}
