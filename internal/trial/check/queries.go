package check

import (
	"fmt"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/trial/task"
)

// moveQueries makes a query of each task that only says whether its skill should trigger.
// seesTools says whether the agent's actions can be observed; without that, such a task is left out.
func (s *state) moveQueries(seesTools bool) error {
	var queries []task.Task
	for _, t := range s.Tasks {
		if t.IsQuery() {
			queries = append(queries, t)
		}
	}
	if len(queries) == 0 {
		return nil
	}
	s.Tasks = slices.DeleteFunc(s.Tasks, task.Task.IsQuery)
	first := s.Triggers
	if len(s.Queries) == 0 {
		first = queries[0]
	}
	var remedy string
	switch {
	case !seesTools:
		remedy = "only a CLI's events show that, so give --agent NAME"
	case slices.ContainsFunc(queries, func(t task.Task) bool { return t.SkillDir != first.SkillDir }):
		remedy = "that is measured for one skill at a time, so give --skill NAME"
	default:
		s.addQueries(queries)
		return nil
	}
	note := fmt.Sprintf("left out %d of the entries, such as %s, which only say whether the skill should trigger; %s",
		len(queries), queries[0].ID, remedy)
	if len(s.Tasks)+len(s.Queries) == 0 {
		return contract.Errorf(contract.CodeInput, "%s: there is nothing to run: %s", queries[0].File, note)
	}
	s.Result.Notes = append(s.Result.Notes, note)
	return nil
}

func (s *state) addQueries(tasks []task.Task) {
	if len(s.Queries) == 0 {
		t := tasks[0]
		s.Triggers = task.Task{ID: triggersID, File: t.File, Skill: t.Skill, SkillDir: t.SkillDir, Fixture: t.Fixture}
	}
	for _, t := range tasks {
		s.Queries = append(s.Queries, query{Query: t.Prompt, ShouldTrigger: *t.ShouldTrigger})
	}
}
