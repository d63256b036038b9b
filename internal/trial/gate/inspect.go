package gate

import (
	"context"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/agent/choose"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/trial/agentconfig"
	"skill-publish-verify/internal/trial/task"
)

// nameTheTop is the remedy for a side without any configuration.
const nameTheTop = "name the top of a project, where CLAUDE.md, AGENTS.md, .claude/ or .cursor/ would be"

// Validate checks the configuration of a side, and compares it with that of another if one is given.
// With the name of a CLI, it takes only the files which that CLI reads.
// A configuration that has errors is returned together with an error.
func Validate(ctx context.Context, side, against, cli string) (*contract.Configuration, error) {
	if cli != "" {
		if _, err := choose.CLI(cli); err != nil {
			return nil, err
		}
	}
	cli = choose.Name(cli)
	sides := []string{side}
	if against != "" {
		sides = append(sides, against)
	}
	sets, err := agentconfig.LoadFor(ctx, cli, ".", sides...)
	if err != nil {
		return nil, err
	}
	set := sets[0]
	c := &contract.Configuration{Files: set.List()}
	if against != "" {
		c.Changes = sets[1].Diff(set)
	}
	if len(c.Files)+len(c.Changes)+len(set.Faults) == 0 {
		return nil, noConfiguration(side, cli)
	}
	c.Findings, err = set.Validate(ctx)
	if err != nil {
		return nil, err
	}
	if verdict, _ := finding.Verdict(c.Findings, contract.OutcomeDone, ""); verdict == contract.VerdictFail {
		return c, contract.Errorf(contract.CodeNotPassed,
			"the configuration in %s has errors; each in data.findings has a fix", side)
	}
	return c, nil
}

func noConfiguration(side, cli string) error {
	if cli == "" {
		return contract.Errorf(contract.CodeInput, "%s has no agent configuration; %s", side, nameTheTop)
	}
	return contract.Errorf(contract.CodeInput,
		"%s has no configuration that %s reads; name the top of a project with one of %s, or leave out --agent",
		side, cli, strings.Join(agentconfig.PlacesFor(cli), ", "))
}

// List describes the tasks at path.
func List(ctx context.Context, path string) (contract.TaskList, error) {
	var list contract.TaskList
	tasks, err := task.Load(ctx, path)
	if err != nil {
		return list, err
	}
	for _, t := range tasks {
		list.Tasks = append(list.Tasks, contract.ListedTask{
			ID:       t.ID,
			Title:    t.Title,
			Agent:    t.Agent,
			File:     t.File,
			Checks:   len(t.Expect) + len(t.Checks),
			Criteria: len(t.Rubric),
		})
	}
	return list, nil
}
