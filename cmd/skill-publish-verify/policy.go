package main

import (
	"skill-publish-verify/contract"
	"skill-publish-verify/internal/conditions"
	"skill-publish-verify/internal/policy"
	"skill-publish-verify/internal/sys/disk"
)

// policyFlags are those of lint and smoke that say which findings count.
type policyFlags struct {
	failOnFlag     `embed:""`
	UpdateBaseline bool `help:"Accept today's faults into .skill-verify-baseline.json, so that only new ones count."`
	NoBaseline     bool `help:"Let the faults in the baseline count."`
}

type failOnFlag struct {
	FailOn string `enum:",error,warning" default:"" placeholder:"error|warning" help:"With warning, each warning counts as an error."`
}

func (f policyFlags) policy(command string, paths, conditionNames []string) (policy.Flags, error) {
	if f.UpdateBaseline && f.NoBaseline {
		return policy.Flags{}, contract.Errorf(contract.CodeUsage, "give either --update-baseline or --no-baseline")
	}
	if _, err := conditions.Select(conditionNames); err != nil {
		return policy.Flags{}, err
	}
	var dirs []string
	for _, path := range paths {
		if dir, err := disk.Real(disk.ExpandHome(path)); err == nil && disk.IsDir(dir) {
			dirs = append(dirs, dir)
		}
	}
	root := ""
	if len(dirs) > 0 { // and not only files or sources
		root = disk.Common(dirs)
	}
	return policy.Flags{
		FailOn:         f.FailOn,
		Conditions:     conditionNames,
		Command:        command,
		UpdateBaseline: f.UpdateBaseline,
		NoBaseline:     f.NoBaseline,
		Root:           root,
	}, nil
}
