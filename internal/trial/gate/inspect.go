package gate

import (
	"context"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/trial/agentconfig"
	"skill-publish-verify/internal/trial/task"
)

// nameTheTop is the remedy for a side without any configuration.
const nameTheTop = "name the top of a project, where CLAUDE.md, AGENTS.md, .claude/ or .cursor/ would be"

// Validate checks the configuration of a side, and compares it with that of another if one is given.
// A configuration that has errors is returned together with an error.
func Validate(ctx context.Context, side, against string) (*contract.Configuration, error) {
	sides := []string{side}
	if against != "" {
		sides = append(sides, against)
	}
	sets, err := agentconfig.Load(ctx, ".", sides...)
	if err != nil {
		return nil, err
	}
	set := sets[0]
	c := &contract.Configuration{Files: set.List()}
	if against != "" {
		c.Changes = sets[1].Diff(set)
	}
	if len(c.Files)+len(c.Changes)+len(set.Faults) == 0 {
		return nil, contract.Errorf(contract.CodeInput, "%s has no agent configuration; %s", side, nameTheTop)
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
