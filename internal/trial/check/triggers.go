package check

import (
	"context"
	"fmt"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/agent/batch"
	"skill-publish-verify/internal/trial/task"
)

// query is something that a user might say, and whether the agent should load the skill for it.
type query struct {
	Query         string `json:"query"`
	ShouldTrigger bool   `json:"should_trigger"`
}

// runTriggers puts each query to an agent that has the skill and is not told to use it.
// The agent can only read, so a query such as "deploy this" does nothing.
func runTriggers(ctx context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	if len(s.Queries) == 0 {
		return nil, nil
	}
	return batch.Run(ctx, job, s.Options.Agent, s.keyring(), s.Batch, func(b *batch.Batch) error {
		if len(s.Tasks) == 0 { // otherwise runTrials has done so
			s.announce(ctx, b)
		}
		loaded, err := s.tryQueries(ctx, job, b)
		if err != nil {
			return err
		}
		s.Result.Triggers = summarizeTriggers(s.Triggers.Skill, s.Queries, loaded)
		s.Result.Agent = b.Use()
		return nil
	})
}

// tryQueries returns, for each trial of each query, whether the agent loaded the skill.
func (s *state) tryQueries(ctx context.Context, job *flow.Job, b *batch.Batch) ([][]bool, error) {
	arm := s.skillArm(job, b, s.Triggers.SkillDir)
	perQuery := s.Options.Trials
	loaded := make([]bool, len(s.Queries)*perQuery)
	err := b.Each(len(loaded), func(u *batch.Unit, i int) error {
		index := i / perQuery
		id := fmt.Sprintf("query-%d", index+1)
		done, err := batch.Do(ctx, u, batch.Call[bool]{
			Role:   task.Role,
			Prompt: s.Queries[index].Query,
			Input:  task.Input{TaskID: id, Trial: i%perQuery + 1, Arm: arm.Name},
			About:  id,
			Skill:  arm.Skill,
			Populate: func(workspace string) error {
				return task.StageOf(job).Populate(ctx, s.Triggers, arm, workspace)
			},
			Accept: func(reply agent.Reply, _ string) (bool, error) {
				return slices.Contains(reply.Skills, arm.Skill), nil
			},
		})
		loaded[i] = done.Value
		return err
	})
	if err != nil {
		return nil, err
	}
	return slices.Collect(slices.Chunk(loaded, perQuery)), nil
}

func summarizeTriggers(skillName string, queries []query, loaded [][]bool) *contract.Triggers {
	summary := &contract.Triggers{Skill: skillName}
	var triggered, wanted, truePositives int
	for i, q := range queries {
		result := summarizeQuery(q, loaded[i])
		summary.Queries = append(summary.Queries, result)
		if result.Triggered {
			triggered++
		}
		if q.ShouldTrigger {
			wanted++
		}
		if result.Triggered && q.ShouldTrigger {
			truePositives++
		}
	}
	if triggered > 0 {
		summary.Precision = new(share(truePositives, triggered))
	}
	if wanted > 0 {
		summary.Recall = new(share(truePositives, wanted))
	}
	return summary
}

// summarizeQuery counts a query as triggered if the skill was loaded in more than half of its trials.
func summarizeQuery(q query, loaded []bool) contract.Trigger {
	result := contract.Trigger{Query: q.Query, ShouldTrigger: q.ShouldTrigger}
	for _, wasLoaded := range loaded {
		if wasLoaded {
			result.Activations++
		}
	}
	result.Triggered = 2*result.Activations > len(loaded)
	return result
}
