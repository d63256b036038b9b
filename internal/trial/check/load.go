package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/trial/task"
)

// Without --tasks, defaultTasks is read, or else defaultEvals.
const (
	defaultTasks = "tests/skill-tasks.json"
	defaultEvals = "evals/evals.json"
)

const maxWarningsShown = 5

// triggersID is the ID of state.Triggers.
const triggersID = "triggers"

// load reads the tasks and the queries, and finds the skill of each.
func (s *state) load(ctx context.Context) error {
	o := s.Options
	fixture, err := resolveFixture(o.Fixture)
	if err != nil {
		return err
	}
	skills, err := findSkills(ctx, o.SkillsDir)
	if err != nil {
		return err
	}
	s.SkillDirs = skills.allDirs()
	if o.Triggers != "" {
		if err := s.loadTriggers(ctx, skills, fixture); err != nil {
			return err
		}
		if o.Tasks == "" {
			return nil
		}
	}
	return s.loadTasks(ctx, skills, fixture)
}

// resolveFixture returns the real path of the directory given to --fixture, or "" if none was.
func resolveFixture(given string) (string, error) {
	if given == "" {
		return "", nil
	}
	if dir, err := disk.Real(disk.ExpandHome(given)); err == nil {
		if disk.IsDir(dir) {
			return dir, nil
		}
	}
	return "", contract.Errorf(contract.CodeInput,
		"--fixture %s is not a directory; name the one that each task starts with", given)
}

func (s *state) loadTasks(ctx context.Context, skills skillSet, fixture string) error {
	path := tasksPath(s.Options.Tasks)
	tasks, err := task.Load(ctx, path)
	if err != nil {
		return err
	}
	s.Answers = task.Answers(tasks)
	chosen := s.Options.Skills
	for _, t := range tasks {
		if len(chosen) > 0 && t.Skill != "" && !slices.Contains(chosen, t.Skill) {
			continue
		}
		if !t.CanFail() && !t.IsQuery() {
			return contract.Errorf(contract.CodeInput,
				"%s: task %s has no expect, checks or judgeRubric, so it could not fail; add one", t.File, t.ID)
		}
		if err := skills.assign(&t, chosen); err != nil {
			return err
		}
		t.Fixture = cmp.Or(t.Fixture, fixture)
		s.Tasks = append(s.Tasks, t)
	}
	for _, name := range chosen {
		if !slices.ContainsFunc(s.Tasks, func(t task.Task) bool { return t.Skill == name }) {
			return contract.Errorf(contract.CodeInput,
				"no task in %s is for the skill %q; check the name given to --skill", path, name)
		}
	}
	return nil
}

func tasksPath(given string) string {
	switch {
	case given != "":
		return given
	case !disk.Exists(defaultTasks) && disk.Exists(defaultEvals):
		return defaultEvals
	default:
		return defaultTasks
	}
}

func (s *state) loadTriggers(ctx context.Context, skills skillSet, fixture string) error {
	path := disk.ExpandHome(s.Options.Triggers)
	queries, problems := readQueries(ctx, path)
	if len(problems) > 0 {
		return contract.Errorf(contract.CodeInput,
			`%s: %s. The file looks like [{"query": "what a user says", "should_trigger": true}]`,
			path, strings.Join(problems, "; "))
	}
	file, err := disk.Real(path)
	if err != nil {
		return err
	}
	s.Queries = queries
	s.Triggers = task.Task{ID: triggersID, File: file, Fixture: fixture}
	return skills.assign(&s.Triggers, s.Options.Skills)
}

func readQueries(ctx context.Context, path string) (queries []query, problems []string) {
	text, err := contract.ReadText(path, contract.MaxCaseBytes)
	if err != nil {
		return nil, []string{err.Error()}
	}
	problems, warnings := contract.Decode(text, &queries)
	for _, warning := range warnings[:min(len(warnings), maxWarningsShown)] {
		zerolog.Ctx(ctx).Warn().Msgf("%s: %s", path, warning)
	}
	if len(problems) > 0 {
		return nil, problems
	}
	if len(queries) == 0 {
		return nil, []string{"it has no queries"}
	}
	for i, q := range queries {
		if strings.TrimSpace(q.Query) == "" {
			return nil, []string{fmt.Sprintf("[%d].query is blank", i)}
		}
	}
	return queries, nil
}
