package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/agent/batch"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/trial/task"
)

// query is something that a user might say, with whether the skill is for it.
type query struct {
	Query         string `json:"query"`
	ShouldTrigger bool   `json:"should_trigger"`
}

func (s *state) loadQueries(ctx context.Context) error {
	path := disk.ExpandHome(s.Options.Triggers)
	text, err := contract.ReadText(path, contract.MaxCaseBytes)
	problems, warnings := contract.Decode(text, &s.Queries)
	if err != nil {
		problems = []string{err.Error()}
	}
	for _, warning := range warnings[:min(len(warnings), 5)] {
		zerolog.Ctx(ctx).Warn().Msgf("%s: %s", path, warning)
	}
	if i := slices.IndexFunc(s.Queries, func(q query) bool { return strings.TrimSpace(q.Query) == "" }); len(problems) == 0 && i >= 0 {
		problems = append(problems, fmt.Sprintf("[%d].query is blank", i))
	} else if len(problems)+len(s.Queries) == 0 {
		problems = append(problems, "it has no queries")
	}
	if len(problems) > 0 {
		return contract.Errorf(contract.CodeInput, `%s: %s. The file looks like [{"query": "what a user says", "should_trigger": true}]`, path, strings.Join(problems, "; "))
	}
	s.Triggers.File, err = disk.Real(path)
	return err
}

// runTriggers puts each query to an agent that has the skill and is not told to use it.
// The agent can only read, so a query such as "deploy this" does nothing.
func runTriggers(ctx context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	if len(s.Queries) == 0 {
		return nil, nil
	}
	return batch.Run(ctx, job, s.Options.Agent, s.keyring(), s.Batch, func(b *batch.Batch) error {
		if len(s.Tasks) == 0 {
			s.announce(ctx, b)
		}
		k, arm := s.Options.Trials, s.withSkill(job, b, s.Triggers.SkillDir)
		loaded := make([]bool, len(s.Queries)*k)
		err := b.Each(len(loaded), func(u *batch.Unit, i int) error {
			id := fmt.Sprint("query-", i/k+1)
			answer, err := batch.Do(ctx, u, batch.Call[bool]{
				Role: "task", Prompt: s.Queries[i/k].Query, Input: task.Input{TaskID: id, Trial: i%k + 1, Arm: arm.Name}, About: id, Skill: arm.Skill,
				Populate: func(workspace string) error { return stage(job).Populate(ctx, s.Triggers, arm, workspace) },
				Accept:   func(reply agent.Reply, _ string) (bool, error) { return slices.Contains(reply.Skills, arm.Skill), nil },
			})
			loaded[i] = answer.Value
			return err
		})
		s.Result.Triggers, s.Result.Agent = s.triggersFrom(loaded), b.Use()
		return err
	})
}

func (s *state) triggersFrom(loaded []bool) *contract.Triggers {
	k, t := s.Options.Trials, &contract.Triggers{Skill: s.Triggers.Skill}
	var right, triggered, wanted int
	for i, q := range s.Queries {
		result := contract.Trigger{Query: q.Query, ShouldTrigger: q.ShouldTrigger}
		for _, yes := range loaded[i*k : (i+1)*k] {
			if yes {
				result.Activations++
			}
		}
		if result.Triggered = 2*result.Activations > k; result.Triggered {
			triggered++
		}
		if q.ShouldTrigger {
			if wanted++; result.Triggered {
				right++
			}
		}
		t.Queries = append(t.Queries, result)
	}
	t.Precision, t.Recall = share(right, triggered), share(right, wanted)
	return t
}
